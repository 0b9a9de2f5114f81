//! A tiled, Deflate-compressed GeoTIFF of one band. The `tiff` crate writes the directory; it has no encoder for tiles.

use std::io::{self, Seek, Write};

use flate2::{Compress, Compression, FlushCompress, Status};
use leapers::{Distance, Size};
use tiff::TiffError;
use tiff::encoder::{DirectoryEncoder, TiffEncoder, TiffKind, TiffKindBig, TiffKindStandard};
use tiff::tags::{CompressionMethod, PhotometricInterpretation, Predictor, SampleFormat, Tag};

use crate::geo::Georeference;
use crate::{Error, Result, memory, parallel};

const TILE_SIDE: usize = 256;
/// With more data, the offsets may need BigTIFF's 64 bits.
const MAX_STANDARD_BYTES: usize = 3 << 30;

struct Image<'a, T> {
    size: Size,
    values: &'a [T],
    nodata: T,
    georeference: Option<&'a Georeference>,
}

/// `values` is in row-major order, with `nodata` in the unreached squares. An infinite `nodata` is written as NaN.
pub fn write_array<T: Distance>(
    out: &mut (impl Write + Seek),
    size: Size,
    values: &[T],
    nodata: T,
    georeference: Option<&Georeference>,
) -> Result<()> {
    (!values.is_empty()).ok_or_else(|| Error::Argument("a TIFF needs at least one square".into()))?;
    let image = Image { size, values, nodata, georeference };
    match size_of_val(values) <= MAX_STANDARD_BYTES {
        true => image.write::<TiffKindStandard>(out),
        false => image.write::<TiffKindBig>(out),
    }
}

impl<T: Distance> Image<'_, T> {
    fn write<Kind: TiffKind>(&self, out: &mut (impl Write + Seek)) -> Result<()> {
        let mut encoder = TiffEncoder::<_, Kind>::new_generic(out).map_err(convert_error)?;
        let mut directory = encoder.image_directory().map_err(convert_error)?;
        let tile_count =
            [self.size.rows, self.size.cols].map(|side| (side as usize).div_ceil(TILE_SIDE)).iter().product();
        let (mut offsets, mut lengths) = (Vec::new(), Vec::new());
        let create_worker = || {
            let (mut compressor, mut tile) = (
                Compress::new(Compression::fast(), true),
                memory::allocate_zeroed(TILE_SIDE * TILE_SIDE * size_of::<T>())?,
            );
            Ok(move |index| {
                self.predict_tile(index, &mut tile);
                compress_tile(&mut compressor, &tile, Self::is_float())
            })
        };
        parallel::map_in_order(tile_count, size_of_val(self.values), create_worker, |_, bytes: Vec<u8>| {
            let offset = directory.write_data(&bytes[..]).map_err(convert_error)?;
            memory::try_push(&mut offsets, Kind::convert_offset(offset).map_err(convert_error)?)?;
            memory::try_push(&mut lengths, Kind::convert_offset(bytes.len() as u64).map_err(convert_error)?)
        })?;
        directory.write_tag(Tag::TileOffsets, Kind::convert_slice(&offsets)).map_err(convert_error)?;
        directory.write_tag(Tag::TileByteCounts, Kind::convert_slice(&lengths)).map_err(convert_error)?;
        self.write_tags(&mut directory).and_then(|()| directory.finish()).map_err(convert_error)
    }

    fn is_float() -> bool {
        T::UNREACHED.into().as_integer().is_none()
    }

    /// Older readers have no predictor for 64-bit integers.
    fn select_predictor() -> Predictor {
        match size_of::<T>() {
            _ if Self::is_float() => Predictor::FloatingPoint,
            4 => Predictor::Horizontal,
            _ => Predictor::None,
        }
    }

    /// Writes a tile's samples to `tile`, as the differences that its predictor defines.
    fn predict_tile(&self, index: usize, tile: &mut [u8]) {
        let (column_count, tiles_per_row) = (self.size.cols as usize, (self.size.cols as usize).div_ceil(TILE_SIDE));
        let mut rows = self.values.chunks(column_count).skip(index / tiles_per_row * TILE_SIDE);
        for line in tile.chunks_mut(TILE_SIDE * size_of::<T>()) {
            let (mut samples, row) = (
                [self.nodata; TILE_SIDE],
                rows.next().map_or(&[][..], |row| &row[index % tiles_per_row * TILE_SIDE..]),
            );
            samples.iter_mut().zip(row).for_each(|(sample, &value)| *sample = value);
            match Self::select_predictor() {
                Predictor::FloatingPoint => predict_floats(bytemuck::cast_slice(&samples), line),
                Predictor::Horizontal => {
                    let samples: &[i32] = bytemuck::cast_slice(&samples);
                    let differences = samples.array_windows().map(|[previous, sample]| sample.wrapping_sub(*previous));
                    line.as_chunks_mut()
                        .0
                        .iter_mut()
                        .zip([samples[0]].into_iter().chain(differences))
                        .for_each(|(bytes, value)| *bytes = value.to_ne_bytes());
                }
                _ => line.copy_from_slice(bytemuck::cast_slice(&samples)),
            }
        }
    }

    fn write_tags(&self, directory: &mut DirectoryEncoder<impl Write + Seek, impl TiffKind>) -> Result<(), TiffError> {
        directory.write_tag(Tag::ImageWidth, self.size.cols as u32)?;
        directory.write_tag(Tag::ImageLength, self.size.rows as u32)?;
        let short_tags = [
            (Tag::BitsPerSample, 8 * size_of::<T>() as u16),
            (Tag::Compression, CompressionMethod::Deflate.to_u16()),
            (Tag::PhotometricInterpretation, PhotometricInterpretation::BlackIsZero.to_u16()),
            (Tag::SamplesPerPixel, 1),
            (Tag::Predictor, Self::select_predictor().to_u16()),
            (Tag::TileWidth, TILE_SIDE as u16),
            (Tag::TileLength, TILE_SIDE as u16),
            (Tag::SampleFormat, if Self::is_float() { SampleFormat::IEEEFP } else { SampleFormat::Int }.to_u16()),
        ];
        short_tags.into_iter().try_for_each(|(tag, value)| directory.write_tag(tag, value))?;
        directory.write_tag(
            Tag::GdalNodata,
            &*self.nodata.into().as_integer().map_or("nan".into(), |nodata| nodata.to_string()),
        )?;

        let Some(Georeference { origin, steps: [x_step, y_step], keys, .. }) = self.georeference else { return Ok(()) };
        let [x, y] =
            if keys.is_pixel_a_point() { [origin[0] + x_step / 2.0, origin[1] + y_step / 2.0] } else { *origin };
        if *x_step > 0.0 && *y_step < 0.0 {
            directory.write_tag(Tag::ModelPixelScaleTag, &[*x_step, -y_step, 0.0][..])?;
            directory.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, x, y, 0.0][..])?;
        } else {
            let matrix = [[*x_step, 0.0, 0.0, x], [0.0, *y_step, 0.0, y], [0.0; 4], [0.0, 0.0, 0.0, 1.0]];
            directory.write_tag(Tag::ModelTransformationTag, matrix.as_flattened())?;
        }
        (!keys.directory.is_empty())
            .then(|| directory.write_tag(Tag::GeoKeyDirectoryTag, &keys.directory[..]))
            .transpose()?;
        (!keys.doubles.is_empty())
            .then(|| directory.write_tag(Tag::GeoDoubleParamsTag, &keys.doubles[..]))
            .transpose()?;
        // The offsets of the keys count bytes, and the library writes only ASCII.
        let text: String = keys.text.bytes().map(|byte| if byte.is_ascii() { byte.into() } else { '?' }).collect();
        (!text.is_empty()).then(|| directory.write_tag(Tag::GeoAsciiParamsTag, &*text)).transpose().map(drop)
    }
}

/// Groups the bytes of `samples` by significance, the highest first, and subtracts from each byte the one before it.
fn predict_floats(samples: &[f64], line: &mut [u8]) {
    let bits: [u64; TILE_SIDE] =
        std::array::from_fn(|index| if samples[index] == f64::INFINITY { f64::NAN } else { samples[index] }.to_bits());
    // Narrowing in two steps vectorizes.
    let halves = [32, 0].map(|shift| bits.map(|bits| (bits >> shift) as u32));
    let mut planes = [[0; TILE_SIDE]; 8];
    for (index, plane) in planes.iter_mut().enumerate() {
        plane.iter_mut().zip(&halves[index / 4]).for_each(|(byte, half)| *byte = (half >> (24 - index % 4 * 8)) as u8);
    }
    let bytes = planes.as_flattened();
    line[0] = bytes[0];
    line[1..]
        .iter_mut()
        .zip(bytes.array_windows())
        .for_each(|(difference, [previous, byte])| *difference = byte.wrapping_sub(*previous));
}

/// The low bytes of floats are mostly noise, which is slow to compress and does not shrink, so it is stored.
fn compress_tile(compressor: &mut Compress, tile: &[u8], may_have_noise: bool) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    // A literal takes at most 9 bits.
    bytes.try_reserve_exact(tile.len() + tile.len() / 4)?;
    compressor.reset();
    let is_noise = |plane: &[u8]| may_have_noise && plane.iter().filter(|&&byte| byte == 0).count() < TILE_SIDE / 8;
    let (are_noise, mut rest): (Vec<bool>, _) = (tile.chunks(TILE_SIDE).map(is_noise).collect(), tile);
    for run in are_noise.chunk_by(bool::eq) {
        let part = rest.split_off(..run.len() * TILE_SIDE).unwrap_or_default();
        compressor
            .set_level(if run[0] { Compression::none() } else { Compression::fast() })
            .map_err(io::Error::other)?;
        compressor.compress_vec(part, &mut bytes, FlushCompress::Sync).map_err(io::Error::other)?;
    }
    let status = compressor.compress_vec(&[], &mut bytes, FlushCompress::Finish).map_err(io::Error::other)?;
    (status == Status::StreamEnd && compressor.total_in() == tile.len() as u64)
        .ok_or_else(|| io::Error::other("a compressed tile exceeds its buffer"))?;
    Ok(bytes)
}

fn convert_error(error: TiffError) -> Error {
    Error::Write(if let TiffError::IoError(cause) = error { cause } else { io::Error::other(error) })
}
