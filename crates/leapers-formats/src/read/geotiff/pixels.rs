//! Assembles one band from a TIFF's *chunks*, which are its strips or its tiles.

use std::ops::Range;

use bytemuck::Pod;
use leapers::Size;
use tiff::decoder::{ChunkType, DecodingSampleType};
use tiff::tags::{CompressionMethod, PlanarConfiguration, Tag};

use super::fault::{Fault, describe_error};
use super::overlay::{Decoder, create_decoder};
use crate::read::values::GridValues;
use crate::{Result, memory, parallel};

/// No supported compression expands its data by more.
const MAX_COMPRESSION_RATIO: u64 = 4096;

pub(super) struct Layout {
    pub band_count: usize,
    size: Size,
    sample_type: DecodingSampleType,
    /// The samples of a pixel within a chunk: 1 if each band has its own chunks.
    sample_count: usize,
    chunk_width: usize,
    chunk_height: usize,
    /// The bytes in each row of a chunk, when it is expanded.
    row_length: u64,
    chunk_offsets: Vec<u64>,
    /// 0 for a chunk that a sparse file omits.
    chunk_lengths: Vec<u64>,
}

impl Layout {
    /// Fails unless every chunk is in the file, and is long enough for its pixels.
    pub fn read(
        decoder: &mut Decoder,
        compression: CompressionMethod,
        size: Size,
        file_length: usize,
    ) -> Result<Self, Fault> {
        use CompressionMethod::{Deflate, LZW, OldDeflate, PackBits};

        if !matches!(compression, CompressionMethod::None | LZW | Deflate | OldDeflate | PackBits) {
            return Err(Fault::Unsupported(format!(
                "a compression other than LZW, Deflate and PackBits (code {})",
                compression.to_u16()
            )));
        }
        let bit_count = decoder.colortype()?.bit_depth();
        let sample_type = decoder.image_chunk_buffer_layout(0)?.sample_type;
        let sample_type = sample_type
            .filter(|&sample_type| matches!(bit_count, 8 | 16 | 32 | 64) && sample_type != DecodingSampleType::F16);
        let sample_type = sample_type
            .ok_or(Fault::NeedsCommand("samples of an unusual width", "gdal_translate -ot Float32 -co NBITS=32"))?;
        let band_count = decoder.find_tag_unsigned::<u16>(Tag::SamplesPerPixel)?.unwrap_or(1).into();
        let is_planar =
            decoder.find_tag_unsigned(Tag::PlanarConfiguration)? == Some(PlanarConfiguration::Planar.to_u16());
        let sample_count = if is_planar { 1 } else { band_count };

        let (offset_tag, length_tag) = match decoder.get_chunk_type() {
            ChunkType::Strip => (Tag::StripOffsets, Tag::StripByteCounts),
            ChunkType::Tile => (Tag::TileOffsets, Tag::TileByteCounts),
        };
        let (offsets, chunk_lengths) = (decoder.get_tag_u64_vec(offset_tag)?, decoder.get_tag_u64_vec(length_tag)?);
        let end = offsets
            .iter()
            .zip(&chunk_lengths)
            .map(|(offset, &length)| offset.saturating_add(length))
            .max()
            .unwrap_or(0);
        if end > file_length as u64 {
            return Err(Fault::Invalid(format!("a truncated TIFF of {file_length} bytes, expected {end}")));
        }
        let (width, height) = decoder.chunk_dimensions();
        let (chunk_width, chunk_height, chunk_offsets) = (width as usize, height as usize, offsets);
        let row_length = u64::from(width) * sample_count as u64 * u64::from(bit_count / 8);
        let layout = Self {
            band_count,
            size,
            sample_type,
            sample_count,
            chunk_width,
            chunk_height,
            row_length,
            chunk_offsets,
            chunk_lengths,
        };
        let is_too_short = |(index, &length): (usize, &u64)| {
            let row_count = layout.locate_chunk(index % layout.count_chunks()).0.len() as u64;
            length > 0 && row_length.saturating_mul(row_count) > length * MAX_COMPRESSION_RATIO
        };
        if layout.chunk_lengths.len() != layout.count_chunks() * band_count / sample_count
            || layout.chunk_lengths.iter().enumerate().any(is_too_short)
        {
            return Err(Fault::Invalid(format!("a damaged TIFF, with too little data for {size}")));
        }
        Ok(layout)
    }

    /// `band` counts from 0.
    pub fn read_band(&self, file_name: &str, bytes: &[u8], band: usize, nodata: Option<f64>) -> Result<GridValues> {
        macro_rules! read_as {
            ($sample:ty) => {
                self.read_samples(file_name, bytes, band, nodata.unwrap_or(0.0) as $sample)?
            };
        }
        Ok(match self.sample_type {
            DecodingSampleType::U8 => GridValues::U8(read_as!(u8)),
            DecodingSampleType::U16 => GridValues::U16(read_as!(u16)),
            DecodingSampleType::I8 => GridValues::I16(memory::try_collect(read_as!(i8).into_iter().map(i16::from))?),
            DecodingSampleType::I16 => GridValues::I16(read_as!(i16)),
            DecodingSampleType::I32 => GridValues::I32(read_as!(i32)),
            DecodingSampleType::U32 => GridValues::I64(memory::try_collect(read_as!(u32).into_iter().map(i64::from))?),
            DecodingSampleType::I64 => GridValues::I64(read_as!(i64)),
            DecodingSampleType::U64 => {
                GridValues::F64(memory::try_collect(read_as!(u64).into_iter().map(|value| value as f64))?)
            }
            DecodingSampleType::F64 => GridValues::F64(read_as!(f64)),
            DecodingSampleType::F32 | DecodingSampleType::F16 => GridValues::F32(read_as!(f32)),
        })
    }

    /// An omitted chunk has the value `default`.
    fn read_samples<T: Pod>(&self, file_name: &str, bytes: &[u8], band: usize, default: T) -> Result<Vec<T>> {
        let mut samples = memory::allocate_zeroed(self.size.count_squares()?)?;
        self.copy_samples(file_name, bytes, band, bytemuck::bytes_of(&default), bytemuck::cast_slice_mut(&mut samples))
            .map(|()| samples)
    }

    fn copy_samples(&self, file_name: &str, bytes: &[u8], band: usize, default: &[u8], out: &mut [u8]) -> Result<()> {
        let (first_chunk, sample_index) =
            if self.sample_count == 1 { (band * self.count_chunks(), 0) } else { (0, band) };
        let convert_error = |error| describe_error(file_name, error);
        let create_worker = || {
            let (mut decoder, compression) = create_decoder(bytes).map_err(convert_error)?;
            Ok(move |index: usize| {
                let (mut chunk, index) = (Vec::new(), first_chunk + index);
                let [offset, length] =
                    [self.chunk_offsets[index], self.chunk_lengths[index]].map(|value| value as usize);
                if length > 0 && compression == CompressionMethod::LZW {
                    let buffer = memory::allocate_zeroed(
                        self.row_length.saturating_mul(decoder.chunk_data_dimensions(index as u32).1.into()) as usize,
                    )?;
                    decoder.inner().expand_lzw(offset, length, buffer).map_err(|error| convert_error(error.into()))?;
                }
                if length > 0 {
                    chunk = memory::allocate_zeroed(
                        decoder.image_chunk_buffer_layout(index as u32).map_err(convert_error)?.len,
                    )?;
                    decoder.read_chunk_bytes(index as u32, &mut chunk).map_err(convert_error)?;
                }
                Ok(chunk)
            })
        };
        let (sample_length, pixel_length) = (default.len(), default.len() * self.sample_count);
        parallel::map_in_order(self.count_chunks(), out.len(), create_worker, |index, chunk: Vec<u8>| {
            let (rows, columns) = self.locate_chunk(index);
            let mut chunk_rows = chunk.chunks_exact(columns.len() * pixel_length);
            for row in rows {
                let line = &mut out[(row * self.size.cols as usize + columns.start) * sample_length..]
                    [..columns.len() * sample_length];
                match chunk_rows.next() {
                    Some(chunk_row) if self.sample_count == 1 => line.copy_from_slice(chunk_row),
                    Some(chunk_row) => {
                        let pairs = line.chunks_mut(sample_length).zip(chunk_row.chunks(pixel_length));
                        pairs.for_each(|(sample, pixel)| {
                            sample.copy_from_slice(&pixel[sample_index * sample_length..][..sample_length])
                        });
                    }
                    None => line.chunks_mut(sample_length).for_each(|sample| sample.copy_from_slice(default)),
                }
            }
            Ok(())
        })
    }

    /// The chunks that cover the image once.
    fn count_chunks(&self) -> usize {
        (self.size.cols as usize).div_ceil(self.chunk_width) * (self.size.rows as usize).div_ceil(self.chunk_height)
    }

    /// The rows and the columns of the image in a chunk.
    fn locate_chunk(&self, index: usize) -> (Range<usize>, Range<usize>) {
        let (row_count, column_count) = (self.size.rows as usize, self.size.cols as usize);
        let chunks_per_row = column_count.div_ceil(self.chunk_width);
        let (row, column) = (index / chunks_per_row * self.chunk_height, index % chunks_per_row * self.chunk_width);
        (row..row_count.min(row + self.chunk_height), column..column_count.min(column + self.chunk_width))
    }
}
