//! NumPy's arrays of bools, integers and floats, in either byte order and either memory order.

use std::cell::RefCell;

use bytemuck::Zeroable;
use leapers::{Board, Number, Size, Square};
use npyz::{DType, Endianness, NpyHeader, Order, TypeChar, TypeStr};

use super::legend::{self, Alphabet, Legend};
use super::value_summary::ValueSummary;
use super::values::GridValues;
use super::{BoardFile, Options, Source};
use crate::{Error, Result, memory};

const MAGIC: &[u8] = b"\x93NUMPY";

pub(super) fn is_array(source: &Source) -> bool {
    source.bytes.starts_with(MAGIC)
}

pub(super) fn read_array_board(source: &Source, options: &Options) -> Result<BoardFile> {
    let (array, mut legend) = (Array::parse(source)?, Legend::for_values(options, Alphabet::Digits, false)?);
    if array.is_f32() {
        legend.round_to_f32();
    }
    let mask = match legend.has_list() {
        true => array.convert_values("a number", |value| legend.classify_value(value))?,
        // Without the range lookup, the loop vectorizes.
        false => array.convert_values(&legend.describe_expected(), legend::classify_binary_value)?,
    };
    if legend.has_list() && !mask.iter().any(|&kind| legend.is_listed_kind(kind)) {
        let summary = RefCell::new(ValueSummary::default());
        array.convert_values("a number", |value| {
            summary.borrow_mut().extend([value]);
            Some(())
        })?;
        summary.into_inner().check_unmatched_list(&source.name, options)?;
    }
    let board = Board::from_mask(array.size.rows, array.size.cols, &mask)?;
    Ok(BoardFile { wall_convention: legend.describe_wall_convention(), ..board.into() })
}

pub(super) struct Array<'a> {
    name: &'a str,
    pub size: Size,
    element_type: TypeStr,
    order: Order,
    data: &'a [u8],
}

impl<'a> Array<'a> {
    /// Reads the header of a file that [`is_array`].
    pub fn parse(source: &'a Source) -> Result<Self> {
        let make_error = |message: String| Error::input(&source.name, message);
        let mut data = &source.bytes[..];
        if !has_simple_header(data) {
            return Err(make_error("found a damaged or nested npy header, expected a 2-D array of numbers".into()));
        }
        let header = NpyHeader::from_reader(&mut data).map_err(|_| make_error("found a damaged npy header".into()))?;
        let element_type = match header.dtype() {
            DType::Plain(scalar_type)
                if matches!(scalar_type.type_char(), TypeChar::Bool | TypeChar::Int | TypeChar::Uint) =>
            {
                scalar_type
            }
            DType::Plain(scalar_type)
                if scalar_type.type_char() == TypeChar::Float && matches!(scalar_type.size_field(), 4 | 8) =>
            {
                scalar_type
            }
            other => {
                let dtype = other.descr();
                return Err(make_error(format!(
                    "found the type {dtype}, expected bools, integers, float32 or float64: convert with astype"
                )));
            }
        };
        let &[rows @ 1..=u64::MAX, cols @ 1..=u64::MAX] = header.shape() else {
            return Err(make_error(format!(
                "found the shape {:?}, expected rows and columns, at least 1",
                header.shape()
            )));
        };
        let [rows, cols] = [rows, cols].map(|side| side.try_into().unwrap_or(i64::MAX));
        let size = Size { rows, cols };
        let byte_count =
            size.count_squares().map_err(|cause| make_error(cause.to_string()))? as u64 * element_type.size_field();
        if data.len() as u64 != byte_count {
            return Err(make_error(format!("found {} bytes of data, expected {byte_count} for {size}", data.len())));
        }
        Ok(Self { name: &source.name, size, element_type, order: header.order(), data })
    }

    /// The elements, in a type that is no wider than they need.
    pub fn read_values(&self) -> Result<GridValues> {
        const EXPECTED: &str = "a number";
        let is_unsigned = matches!(self.element_type.type_char(), TypeChar::Bool | TypeChar::Uint);
        Ok(match self.element_type.size_field() {
            _ if self.is_f32() => GridValues::F32(self.convert_values(EXPECTED, |value| Some(value.to_f64() as f32))?),
            _ if self.is_float() => GridValues::F64(self.convert_values(EXPECTED, |value| Some(value.to_f64()))?),
            1 if is_unsigned => GridValues::U8(self.convert_values(EXPECTED, |value| Some(value.as_integer()? as u8))?),
            2 if is_unsigned => {
                GridValues::U16(self.convert_values(EXPECTED, |value| Some(value.as_integer()? as u16))?)
            }
            1 | 2 => GridValues::I16(self.convert_values(EXPECTED, |value| Some(value.as_integer()? as i16))?),
            _ => GridValues::I64(self.convert_values(EXPECTED, Number::as_integer)?),
        })
    }

    fn is_float(&self) -> bool {
        self.element_type.type_char() == TypeChar::Float
    }

    fn is_f32(&self) -> bool {
        self.is_float() && self.element_type.size_field() == 4
    }

    /// Applies `convert` to every element, in row-major order. Fails where it returns `None`.
    pub fn convert_values<T: Copy + Default + Zeroable>(
        &self,
        expected: &str,
        convert: impl Fn(Number) -> Option<T>,
    ) -> Result<Vec<T>> {
        macro_rules! read_as {
            ($number:ty, $value:expr) => {
                match self.element_type.endianness() {
                    Endianness::Big => {
                        self.convert_elements(expected, convert, |bytes| $value(<$number>::from_be_bytes(bytes).into()))
                    }
                    _ => {
                        self.convert_elements(expected, convert, |bytes| $value(<$number>::from_le_bytes(bytes).into()))
                    }
                }
            };
        }
        let saturate_integer = |integer: u64| Number::Integer(integer.try_into().unwrap_or(i64::MAX));
        match (self.element_type.type_char(), self.element_type.size_field()) {
            (TypeChar::Bool, _) => {
                self.convert_elements(expected, convert, |[byte]| Number::Integer((byte != 0).into()))
            }
            (TypeChar::Float, 4) => read_as!(f32, Number::Float),
            (TypeChar::Float, _) => read_as!(f64, Number::Float),
            (TypeChar::Int, 1) => read_as!(i8, Number::Integer),
            (TypeChar::Int, 2) => read_as!(i16, Number::Integer),
            (TypeChar::Int, 4) => read_as!(i32, Number::Integer),
            (TypeChar::Int, _) => read_as!(i64, Number::Integer),
            (_, 1) => read_as!(u8, Number::Integer),
            (_, 2) => read_as!(u16, Number::Integer),
            (_, 4) => read_as!(u32, Number::Integer),
            _ => read_as!(u64, saturate_integer),
        }
    }

    fn convert_elements<T: Copy + Default + Zeroable, const BYTES: usize>(
        &self,
        expected: &str,
        convert: impl Fn(Number) -> Option<T>,
        decode: impl Fn([u8; BYTES]) -> Number,
    ) -> Result<Vec<T>> {
        let (elements, _) = self.data.as_chunks::<BYTES>();
        let (rows, cols) = (self.size.rows as usize, self.size.cols as usize);
        let mut values = memory::allocate_zeroed(elements.len())?;
        let mut are_all_valid = true;
        let mut store_element = |value: &mut T, element| {
            let converted = convert(decode(element));
            (*value, are_all_valid) = (converted.unwrap_or_default(), are_all_valid & converted.is_some());
        };
        if self.order == Order::C {
            values.iter_mut().zip(elements).for_each(|(value, &element)| store_element(value, element));
        } else {
            // Reading a few columns at a time keeps them in the cache.
            for first_column in (0..cols).step_by(64) {
                for (row, line) in values.chunks_mut(cols).enumerate() {
                    (first_column..cols.min(first_column + 64))
                        .for_each(|column| store_element(&mut line[column], elements[column * rows + row]));
                }
            }
        }
        if are_all_valid {
            return Ok(values);
        }
        let locate_square = |index: usize| match self.order {
            Order::C => self.size.square(index),
            Order::Fortran => Square::new((index % rows) as i64, (index / rows) as i64),
        };
        let mut decoded_values = elements.iter().map(|&element| decode(element));
        let mut summary = ValueSummary::default();
        summary.extend(decoded_values.clone());
        let index = decoded_values.position(|value| convert(value).is_none()).expect("a conversion failed above");
        let (value, square) = (decode(elements[index]).to_f64(), locate_square(index));
        Err(Error::input(
            self.name,
            format!("found {value} at {square} among the values {summary}, expected {expected}"),
        ))
    }
}

/// The header parser trusts the stated length, takes exponential time on nested brackets, and multiplies the shape
/// unchecked. This check passes only headers that can describe an array of scalars.
fn has_simple_header(bytes: &[u8]) -> bool {
    let header = match bytes[MAGIC.len()..] {
        [1, _, low_byte, high_byte, ref rest @ ..] | [2 | 3, _, low_byte, high_byte, 0, 0, ref rest @ ..] => {
            rest.get(..usize::from(u16::from_le_bytes([low_byte, high_byte])))
        }
        _ => None,
    };
    header.is_some_and(|header| {
        let numbers = header.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_');
        let digit_count: usize =
            numbers.filter(|token| token.first().is_some_and(u8::is_ascii_digit)).map(<[u8]>::len).sum();
        header.iter().filter(|byte| b"([{".contains(byte)).count() <= 2 && digit_count <= 16
    })
}
