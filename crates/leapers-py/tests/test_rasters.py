"""GDAL, through rasterio, writes each input and reads each output."""

import io
import math
import pickle

import numpy as np
import pytest
import rasterio
from PIL import Image
from rasterio.transform import Affine

import leapers
from leapers import Board

TRANSFORM = Affine(30, 0, 500_000, 0, -20, 4_000_000)
VALUES = np.random.default_rng(1).integers(1, 100, (40, 50))
TILES = {"tiled": True, "blockxsize": 16, "blockysize": 32}


def write_raster(path, bands, edit=None, **options):
    bands = np.asarray(bands).reshape(-1, *np.shape(bands)[-2:])
    count, height, width = bands.shape
    options = {"driver": "GTiff", "crs": "EPSG:32612", "transform": TRANSFORM} | options
    with rasterio.open(path, "w", count=count, height=height, width=width, dtype=bands.dtype, **options) as raster:
        if edit:
            edit(raster)
        raster.write(bands)
    return path


@pytest.mark.parametrize("dtype", ["u1", "i1", "u2", "i2", "u4", "i4", "i8", "u8", "f4", "f8"])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"compress": "lzw", "blockysize": 7, "predictor": 2},
        {"compress": "deflate", "bigtiff": "yes", "photometric": "miniswhite", **TILES},
        {"compress": "packbits", "endianness": "big", "photometric": "miniswhite"},
        {"compress": "lzw", "predictor": 2, **TILES},
    ],
)
def test_each_encoding_gives_the_values(tmp_path, dtype, options):
    board = Board.load(cost=write_raster(tmp_path / "a.tif", VALUES.astype(dtype), nodata=7, **options))
    np.testing.assert_array_equal(board.open, VALUES != 7)
    np.testing.assert_array_equal(board.cost, VALUES)
    assert (board.piece, board.spacing, board.transform) == ("terrain", (20, 30), TRANSFORM[:6])


@pytest.mark.parametrize("dtype", ["u1", "f4", "f8"])
@pytest.mark.parametrize("compress", ["lzw", "deflate"])
def test_a_large_cloud_optimized_file_gives_the_values(tmp_path, dtype, compress):
    values = np.tile(VALUES, (40, 30))[:1555, :1421].astype(dtype)
    path = write_raster(tmp_path / "a.tif", values, driver="COG", blocksize=128, compress=compress, predictor="yes")
    np.testing.assert_array_equal(Board.load(cost=path).cost, values)


@pytest.mark.parametrize("options", [{}, {"compress": "lzw", **TILES}, {"compress": "deflate", "predictor": 2}])
@pytest.mark.parametrize("interleave", ["pixel", "band"])
@pytest.mark.parametrize("count", [2, 3, 5])
def test_a_band_is_selected(tmp_path, options, interleave, count):
    bands = np.array([VALUES + index for index in range(count)], np.uint8)
    path = write_raster(tmp_path / "a.tif", bands, interleave=interleave, **options)
    np.testing.assert_array_equal(Board.load(cost=path, band=count).cost, bands[-1])
    with pytest.raises(ValueError, match=f"found {count} bands: select one with band="):
        Board.load(cost=path)


def test_a_palette_gives_its_indices(tmp_path):
    path = write_raster(
        tmp_path / "a.tif", VALUES.astype(np.uint8), lambda raster: raster.write_colormap(1, {1: (9, 9, 9)})
    )
    np.testing.assert_array_equal(Board.load(path, wall="..50").open, VALUES > 50)


@pytest.mark.parametrize(
    ("value", "nodata"), [(np.nan, np.nan), (np.nan, None), (np.finfo("f4").min, -3.4e38), (0.1, 0.1)]
)
def test_each_form_of_nodata_is_a_wall(tmp_path, value, nodata):
    heights = np.where(np.arange(50) < 32, value, VALUES).astype(np.float32)
    path = write_raster(tmp_path / "a.tif", heights, nodata=nodata, sparse_ok=True, **TILES)
    assert Board.load(elevation=path).open.tolist() == [[False] * 32 + [True] * 18] * 40


@pytest.mark.parametrize("transform", [TRANSFORM, Affine(2, 0, 10, 0, 3, 20)])
@pytest.mark.parametrize("anchor", ["Area", "Point"])
@pytest.mark.parametrize("piece", ["terrain", "4-way"])
@pytest.mark.parametrize("argument", ["cost", "file"])
def test_gdal_reads_a_saved_field(tmp_path, transform, anchor, piece, argument):
    values = np.tile(VALUES > 9, (7, 6)).astype(np.uint8)
    path = write_raster(
        tmp_path / "a.tif",
        values,
        lambda raster: raster.update_tags(AREA_OR_POINT=anchor),
        transform=transform,
        nodata=0,
    )
    board = pickle.loads(pickle.dumps(Board.load(**{argument: path})))
    field = leapers.field(board, board.find_square(transform.c + transform.a / 9, transform.f + transform.e / 9), piece)
    field.save(tmp_path / "b.tif")
    with rasterio.open(tmp_path / "b.tif") as result:
        assert (result.transform, result.crs, result.dtypes) == (transform, "EPSG:32612", (field.distances.dtype,))
        assert result.profile["tiled"]
        assert result.profile["compress"] == "deflate"
        distances = result.read(1, masked=True)
    np.testing.assert_array_equal(distances.filled(field[np.argwhere(values == 0)[:1]][0]), field.distances)
    assert distances.mask[values == 0].all()
    assert distances[0, 0] == 0


@pytest.mark.parametrize(("name", "driver"), [("a.tif", "GTiff"), ("a.asc", "AAIGrid")])
def test_degrees_give_great_circle_metres(tmp_path, name, driver):
    transform = Affine(1, 0, 10, 0, -1, 61.5)
    path = write_raster(tmp_path / name, np.ones((2, 2), np.int32), driver=driver, crs="EPSG:4326", transform=transform)
    half_degree = math.radians(0.5)
    expected = 2 * 6_371_008.8 * math.asin(0.5 * math.sin(half_degree))
    for board in [Board.load(cost=path), Board((2, 2), transform=transform, geographic=True)]:
        assert leapers.distance(board, (1, 0), (1, 1), "terrain") == pytest.approx(expected, rel=1e-12)
    leapers.field(Board.load(cost=path), (0, 0)).save(tmp_path / "b.tif")
    with rasterio.open(tmp_path / "b.tif") as result:
        assert result.crs.is_geographic


def set_scale(raster):
    raster.scales = [0.1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"compress": "zstd"}, "gdal_translate"),
        ({"photometric": "minisblack", "compress": "lzma"}, "code 34925"),
        ({"nbits": 7}, "gdal_translate"),
        ({"transform": Affine(30, 1, 0, 1, -30, 0)}, "rotated"),
        ({"edit": set_scale}, "gdal_translate -unscale"),
        ({"edit": lambda raster: raster.write_mask(VALUES > 5)}, "mask band"),
    ],
)
def test_an_unsupported_raster_is_refused(tmp_path, options, message):
    with pytest.raises(ValueError, match=message):
        Board.load(cost=write_raster(tmp_path / "a.tif", VALUES.astype(np.uint8), **options))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.tif.aux.xml", "<PAMRasterBand><Scale>0.1</Scale></PAMRasterBand>", "-unscale"),
        ("a.tif.aux.xml", "<GeoTransform>0, 2, 0, 0, 0, -2</GeoTransform>", "coordinates in another file"),
        ("a.WLD", "2 0 0 -2 0 0", "coordinates in another file"),
        ("a.tif.msk", "", "mask band"),
    ],
)
def test_a_file_beside_a_raster_is_not_ignored(tmp_path, name, content, message):
    Image.fromarray(VALUES.astype(np.uint8)).save(tmp_path / "a.tif")
    (tmp_path / "a.tif.aux.xml").write_text("<NoDataValue>7.0E+00</NoDataValue><Scale>1</Scale>")
    np.testing.assert_array_equal(Board.load(cost=tmp_path / "a.tif").open, VALUES != 7)
    (tmp_path / name).write_text(content)
    with pytest.raises(ValueError, match=message):
        Board.load(cost=tmp_path / "a.tif")


def test_a_truncated_or_oversized_raster_is_refused(tmp_path):
    data = write_raster(tmp_path / "a.tif", VALUES.astype(np.float32), compress="deflate", blockysize=40).read_bytes()
    for length in range(4, len(data), 97):
        with pytest.raises(ValueError, match="TIFF"):
            Board.load(cost=io.BytesIO(data[:length]))
    width_entry = b"\x00\x01\x03\x00\x01\x00\x00\x002\x00\x00\x00"
    for width, message in [(2**25, "too little data"), (2**31, r"2\^31")]:
        entry = b"\x00\x01\x04\x00\x01\x00\x00\x00" + width.to_bytes(4, "little")
        with pytest.raises(ValueError, match=message):
            Board.load(cost=io.BytesIO(data.replace(width_entry, entry)))


@pytest.mark.parametrize("is_geographic", [False, True])
def test_snapping_finds_the_nearest_open_square(is_geographic):
    rng = np.random.default_rng(2)
    board = Board(VALUES > 96, transform=(0.3, 0, 5, 0, -0.2, 70), geographic=is_geographic)
    squares = np.argwhere(board.open)
    centers = board.get_coordinates(squares)
    np.testing.assert_array_equal(board.find_square(*centers.T), squares)
    for point in rng.uniform((5, 62), (20, 70), (200, 2)):
        (x, y), (other_x, other_y) = np.radians(point), np.radians(centers.T)
        haversines = np.sin((other_y - y) / 2) ** 2 + np.cos(y) * np.cos(other_y) * np.sin((other_x - x) / 2) ** 2
        nearest = np.argmin(haversines if is_geographic else np.hypot(other_x - x, other_y - y))
        assert board.find_square(*point, snap=1e7) == tuple(squares[nearest])


def test_a_field_is_saved_in_each_format(tmp_path):
    field = leapers.field((1, 3), (0, 0), "4-way")
    prefixes = {
        "txt": b"0 1 2\n",
        "CSV": b"0,1,2\n",
        "json": b'{"rows":1',
        "npy": b"\x93NUMPY",
        "png": b"\x89PNG",
        "svg": b"<svg",
        "gif": b"GIF",
    }
    for extension, prefix in prefixes.items():
        field.save(tmp_path / f"a.{extension}")
        assert (tmp_path / f"a.{extension}").read_bytes().startswith(prefix)
    with pytest.raises(ValueError, match=r"\.pdf"):
        field.save(tmp_path / "a.pdf")
