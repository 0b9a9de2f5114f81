"""Validates the arguments that the extension module does not convert itself, and copies only where necessary."""

import math
import operator
import sys
from collections.abc import Iterator, Set
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Numbers = NDArray[np.int64] | NDArray[np.float64]

_MIN_INT64, _MAX_INT64 = -(2**63), 2**63 - 1
_OUTPUT_DTYPES = tuple(map(np.dtype, (np.int16, np.int32, np.int64, np.float64)))
_BOOL, _BYTE = np.dtype(np.bool_), np.dtype(np.uint8)
_MAX_LISTED_VALUES = 6
# From this many squares, packing a Fortran-ordered mask is faster than `np.ascontiguousarray`.
_MIN_PACKED_MASK_SIZE = 2**16


def convert_integer(value: Any, argument_name: str) -> int:
    if isinstance(value, (bool, np.bool_)) or not hasattr(value, "__index__"):
        raise TypeError(f"{argument_name}: found a {type(value).__name__}, expected an integer")
    return operator.index(value)


def convert_int64(value: Any, argument_name: str, limit: str = "10^18") -> int:
    number = convert_integer(value, argument_name)
    if not _MIN_INT64 <= number <= _MAX_INT64:
        raise ValueError(f"{argument_name}: a number of {number.bit_length()} bits is past the limit of {limit}")
    return number


def convert_number(value: Any, argument_name: str) -> int | float:
    if isinstance(value, (float, np.floating)):
        return float(value)
    if not hasattr(value, "__index__"):
        raise TypeError(f"{argument_name}: found a {type(value).__name__}, expected a number")
    return convert_int64(value, argument_name, "2^63 - 1; give it as a float")


def convert_limit(value: Any) -> int | float | None:
    if type(value) is int and value > _MAX_INT64:
        # The largest float that is at most `value` admits exactly the same float distances.
        rounded = float(min(value, sys.float_info.max))
        return rounded if rounded <= value else math.nextafter(rounded, 0)
    if isinstance(value, np.integer):
        return convert_limit(int(value))
    return None if value is None else convert_number(value, "within")


def convert_array(value: ArrayLike, argument_name: str) -> NDArray[Any]:
    """The value as an array. Masked elements are an error."""
    values, is_masked = split_mask(value, argument_name)
    if is_masked is not None:
        raise TypeError(
            f"{argument_name}: found masked elements, which mean walls only in a board or its cost; "
            "replace them with np.ma.filled(array, value)"
        )
    return values


def split_mask(value: ArrayLike, argument_name: str) -> tuple[NDArray[Any], NDArray[np.bool_] | None]:
    """The value as an array, and which elements are masked, if any are. Masked arrays may be nested in lists."""
    if type(value) is np.ndarray:
        return value, None
    # There is no masked array until numpy.ma is imported, which is slow.
    data, is_masked = _split_nested_mask(value) if "numpy.ma" in sys.modules else (value, None)
    try:
        values = np.asarray(data)
    except ValueError as cause:
        raise ValueError(f"{argument_name}: its rows differ in length") from cause
    if values.dtype.kind == "f" and isinstance(data, list | tuple) and (np.abs(values) >= 2.0**63).any():
        # NumPy makes floats of Python ints if one of them is past int64.
        objects = np.asarray(data, object)
        values = objects if all(hasattr(element, "__index__") for element in objects.flat) else values
    return values, np.asarray(is_masked) if is_masked is not None and np.any(is_masked) else None


def _split_nested_mask(value: Any) -> tuple[Any, Any]:
    """The data of `value`, and its mask in the same nesting, or None if it holds no masked array."""
    if isinstance(value, np.ma.MaskedArray):
        return False if value is np.ma.masked else value.data, np.ma.getmaskarray(value)
    container_types = (list, tuple, np.ma.MaskedArray)
    if not isinstance(value, list | tuple) or not any(
        issubclass(cls, container_types) for cls in set(map(type, value))
    ):
        return value, None
    elements = [_split_nested_mask(element) for element in value]
    if all(is_masked is None for _, is_masked in elements):
        return value, None
    masks = [np.zeros(np.shape(data), bool) if is_masked is None else is_masked for data, is_masked in elements]
    return [data for data, _ in elements], masks


def make_contiguous(values: NDArray[Any], dtype: Any) -> NDArray[Any]:
    values = np.ascontiguousarray(values, dtype)
    return values if values.flags.aligned else values.copy()


def convert_point(value: Any, argument_name: str, axis_count: int) -> tuple[int, ...]:
    """Exactly one square, as a tuple of `axis_count` ints."""
    expected = "two integers, (row, column)" if axis_count == 2 else "three integers, (layer, row, column)"
    if isinstance(value, (str, bytes, set, dict)) or not hasattr(value, "__len__"):
        raise TypeError(f"{argument_name}: found a {type(value).__name__}, expected {expected}")
    if len(value) != axis_count or any(np.ndim(element) for element in value if type(element) is not int):
        raise ValueError(f"{argument_name}: expected one square of {expected}")
    return tuple(convert_int64(element, argument_name) for element in value)


def convert_points(value: ArrayLike, argument_name: str, axis_count: int = 2) -> NDArray[np.int64]:
    """One square or move of `axis_count` numbers, or any number of them, as an (n, axis_count) array."""
    # np.nonzero gives a tuple of arrays or, for an xarray mask, one labelled array with a row for each axis.
    is_tuple_of_arrays = isinstance(value, tuple) and len(value) == axis_count and any(map(_is_array, value))
    if is_tuple_of_arrays or (hasattr(value, "dims") and np.ndim(value) == 2 and np.shape(value)[0] == axis_count):
        raise ValueError(
            f"{argument_name}: a tuple of arrays, as from np.nonzero, could be rows and columns or complete squares; "
            "pass the mask itself; or np.column_stack(arrays) for rows and columns, or list(arrays) for squares"
        )
    values = convert_array(value, argument_name)
    expected = f"expected {axis_count} integers, or an (n, {axis_count}) array"
    if values.ndim == 0:
        hint = "; put them in order with list(...)" if isinstance(value, (Set, Iterator)) else ""
        raise TypeError(f"{argument_name}: found a {type(value).__name__}, {expected}{hint}")
    if values.shape != (0,) and (values.ndim > 2 or values.shape[-1] != axis_count):
        hint = "; a mask must be of bools, and have the board's shape" if values.ndim == axis_count else ""
        raise ValueError(
            f"{argument_name}: found the shape {values.shape}, {expected}{'' if argument_name == 'piece' else hint}"
        )
    if values.dtype.kind not in "iu" or (values.dtype.kind == "u" and int(values.max(initial=0)) > _MAX_INT64):
        # NumPy makes floats or objects of integers past 64 bits, so check the original elements.
        values = np.array([convert_int64(element, argument_name) for element in np.asarray(value, object).flat])
    return make_contiguous(values, np.int64).reshape(-1, axis_count)


def _is_array(value: Any) -> bool:
    """Whether it is an array of NumPy, pandas, xarray or a similar library, and not a scalar."""
    return hasattr(value, "__array__") and np.ndim(value) > 0


def _try_convert_mask(value: Any, argument_name: str) -> NDArray[np.bool_] | None:
    """The value as an array, if it is a mask. A tuple from np.nonzero is left for `convert_points` to reject."""
    if isinstance(value, tuple) and any(map(_is_array, value[:3])):
        return None
    values = convert_array(value, argument_name)
    return values if values.dtype.kind == "b" and values.ndim > 1 else None


def convert_squares(
    value: ArrayLike, shape: tuple[int, ...] | None, argument_name: str
) -> tuple[NDArray[np.int64], bool, bool]:
    """An array of squares, whether `value` is a single square, and whether it is a mask of the board's `shape`."""
    mask = _try_convert_mask(value, argument_name)
    if mask is None:
        squares = convert_points(value, argument_name, 2 if shape is None else len(shape))
        return squares, len(squares) == 1 and np.ndim(value) == 1, False
    check_shape(mask, shape, argument_name)
    squares = np.stack(np.unravel_index(_find_true_indices(mask), mask.shape), axis=1)
    return make_contiguous(squares, np.int64), False, True


def _find_true_indices(mask: NDArray[np.bool_]) -> NDArray[np.intp]:
    # NumPy counts and then lists, and fails if another thread changes the mask in between. So it gets a copy.
    return np.flatnonzero(mask.flatten())


def _select_values(value: ArrayLike, squares: Any, count: int, argument_name: str) -> NDArray[Any]:
    """One value, or one for each of `squares`. With a mask, they may be an array of its shape."""
    values = convert_array(value, argument_name)
    if values.ndim > 1 and (mask := _try_convert_mask(squares, argument_name)) is not None:
        check_shape(values, mask.shape, argument_name)
        values = values.ravel()[_find_true_indices(mask)]
    if values.shape not in ((), (count,)):
        raise ValueError(
            f"{argument_name}: found the shape {values.shape}, expected one value, or one for each of {count} squares"
        )
    return values


def convert_numbers(value: ArrayLike, squares: Any, count: int, argument_name: str) -> Numbers:
    """The result of `_select_values`, as `count` of int64 or float64."""
    values = _select_values(value, squares, count, argument_name)
    if values.dtype.kind not in "if" and (values.dtype.kind != "u" or int(values.max(initial=0)) > _MAX_INT64):
        values = np.array(
            [convert_number(element, argument_name) for element in values.flat], None if values.size else np.int64
        )
    result: NDArray[Any] = np.empty(count, np.float64 if values.dtype.kind == "f" else np.int64)
    result[:] = values
    return result


def convert_flags(value: ArrayLike, squares: Any, count: int, argument_name: str) -> NDArray[np.uint8]:
    """The result of `_select_values`, as `count` bytes that are non-zero for true."""
    values, result = _select_values(value, squares, count, argument_name), np.empty(count, np.uint8)
    result[:] = values if values.dtype.kind == "b" else convert_mask(values.reshape(-1), argument_name, 1)
    return result


def convert_mask(value: Any, argument_name: str, dimension_count: int = 2) -> NDArray[np.uint8]:
    """One byte a square, non-zero for true. A board's masked squares are walls."""
    is_bool_array = type(value) is np.ndarray and value.dtype is _BOOL
    if is_bool_array and value.ndim == dimension_count and value.flags.c_contiguous:
        return np.asarray(value).view(_BYTE)
    is_board = argument_name.startswith("board")
    values, is_masked = split_mask(value, argument_name) if is_board else (convert_array(value, argument_name), None)
    if values.dtype.kind not in "biuf" and values.size:
        found = f"{values.dtype} values" if values.ndim else f"a {type(value).__name__}"
        raise TypeError(f"{argument_name}: found {found}, expected bools, or the numbers 0 and 1")
    if values.ndim != dimension_count:
        raise ValueError(f"{argument_name}: found the shape {values.shape}, expected {dimension_count} dimensions")
    if is_masked is not None:
        values = np.where(is_masked, np.zeros((), values.dtype), values)
    if values.dtype.kind == "f" and not ((values == 0) | (values == 1)).all():
        raise TypeError(_format_mask_error(values, argument_name))
    if values.dtype.kind in "iu" and values.view(values.dtype.str.replace("i", "u")).max(initial=0) > 1:
        raise ValueError(_format_mask_error(values, argument_name))
    values = values.view(np.uint8) if values.itemsize == 1 else values.astype(np.uint8)
    if dimension_count == 2 and values.size >= _MIN_PACKED_MASK_SIZE and values.flags.fnc:
        return _reorder_mask(values)
    return np.ascontiguousarray(values)


def _reorder_mask(columns: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """A mask in Fortran order, in C order. NumPy reorders slowly, so eight rows are packed in each byte first."""
    bands = np.ascontiguousarray(np.packbits(columns.T, axis=1, bitorder="little").T)
    bits = np.array([[1 << row] for row in range(8)], np.uint8)
    rows: NDArray[np.uint8] = bands[:, None] & bits
    return rows.reshape(-1, columns.shape[1])[: len(columns)]


def _format_mask_error(values: NDArray[Any], argument_name: str) -> str:
    """It suggests no threshold value, since each would open the grey "unknown" squares of some map."""
    found = [str(value) for value in np.unique(values)]
    listed_values = found if len(found) <= _MAX_LISTED_VALUES else [*found[:3], "...", *found[-2:]]
    true_meaning = "water" if argument_name == "water" else "open"
    return (
        f"{argument_name}: found the {values.dtype} values {', '.join(listed_values)}, expected only 0 and 1; "
        f"say which of them are {true_meaning}, as in `np.isin(array, [...])` or `array >= threshold`"
        + ("; if they are costs, pass them as cost=" if argument_name.startswith("board") else "")
    )


def convert_costs(value: ArrayLike) -> tuple[NDArray[Any], NDArray[np.uint8] | None]:
    """Integers or floats of a native type, in C or Fortran order; and 0 for each masked square, if there is any."""
    values, is_masked = split_mask(value, "cost")
    if values.dtype.kind == "b":
        values = values.astype(np.uint8)
    elif values.dtype.kind == "O" and any(isinstance(cost, float | np.floating) for cost in values.flat):
        for index, cost in np.ndenumerate(values):
            if isinstance(cost, int) and abs(cost) > sys.float_info.max:
                raise ValueError(f"cost: the integer at {index} is past the largest float; for a wall, write np.inf")
        values = values.astype(np.float64)
    elif values.dtype.kind == "O" and values.ndim:
        # A cost past 64 bits is still out of range when clamped, and is an error only on an open square.
        clamped = [min(max(convert_integer(cost, "cost"), _MIN_INT64), _MAX_INT64) for cost in values.flat]
        values = np.array(clamped, np.int64).reshape(values.shape)
    if values.dtype.kind not in "iuf":
        raise TypeError(f"cost: found {values.dtype} values, expected integers or floats")
    if values.ndim == 0:
        raise ValueError("cost: found one number, expected an array with a cost for each square")
    is_unsupported_float = values.dtype.kind == "f" and values.itemsize not in (4, 8)
    dtype = np.dtype(np.float64) if is_unsupported_float else values.dtype.newbyteorder("=")
    is_usable = values.ndim == 2 and values.flags.f_contiguous and values.flags.aligned and values.dtype == dtype
    unmasked = None if is_masked is None else make_contiguous(~is_masked, np.uint8)
    return values if is_usable else make_contiguous(values, dtype), unmasked


def check_shape(values: NDArray[Any], shape: tuple[int, ...] | None, argument_name: str) -> None:
    if values.shape != shape:
        raise ValueError(
            f"{argument_name}: found the shape {values.shape}, expected the board's, {shape or 'but it is infinite'}"
        )


def validate_output(out: Any, shape: tuple[int, ...]) -> NDArray[Any]:
    if not isinstance(out, np.ndarray) or out.dtype not in _OUTPUT_DTYPES:
        found = f"{out.dtype} values" if isinstance(out, np.ndarray) else f"a {type(out).__name__}"
        raise TypeError(f"out: found {found}, expected an array of int16, int32, int64 or float64")
    if out.shape != shape:
        raise ValueError(f"out: found the shape {out.shape}, expected {shape}")
    if not out.flags.carray:
        raise ValueError("out: expected a writable array in C order, as from np.empty")
    return out
