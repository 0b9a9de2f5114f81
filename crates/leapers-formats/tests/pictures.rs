//! Pictures, through the library's public interface.

use image::RgbImage;
use leapers::{Board, DynField, Dynamic, Endpoint, Piece, Search, Sources, Square, Wrap};
use leapers_formats::FieldFile;
use leapers_formats::picture::{Heatmap, Scene, SceneOptions, png, svg};

const MIN_DISTANCE_COLOR: [u8; 3] = [0xfd, 0xe7, 0x25];
const MARKER_COLOR: [u8; 3] = [0xe0, 0x10, 0xc0];

fn render_svg(board: &Board, options: SceneOptions) -> String {
    let mut bytes = Vec::new();
    svg::write_scene(&mut bytes, &Scene::new(board, options).unwrap()).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn render_png(write: impl FnOnce(&mut Vec<u8>) -> leapers_formats::Result<()>) -> RgbImage {
    let mut bytes = Vec::new();
    write(&mut bytes).unwrap();
    image::load_from_memory(&bytes).unwrap().to_rgb8()
}

fn render_field(file: FieldFile) -> RgbImage {
    image::load_from_memory(&file.encode(".png").unwrap()).unwrap().to_rgb8()
}

fn count_pixels(picture: &RgbImage, color: [u8; 3]) -> usize {
    picture.pixels().filter(|pixel| pixel.0 == color).count()
}

#[test]
fn float_distances_on_the_infinite_board_label_their_squares() {
    let search = Search::new(&Board::infinite(), &"octile".parse().unwrap()).unwrap();
    let field = Dynamic::F64(search.field((-5, 7), Some(2.0)).unwrap());
    let svg = render_svg(
        search.board(),
        SceneOptions { heatmap: Some(&Heatmap::new(&field).unwrap()), ..SceneOptions::default() },
    );
    assert!(svg.lines().any(|line| line.starts_with(r#"<text x="152" y="158""#) && line.contains(">1.41<")), "{svg}");
    assert!(svg.contains("shown: 7x7 from (-8,4)") && !svg.contains("inf"), "{svg}");
}

#[test]
fn sparse_and_dense_fields_give_identical_pictures() {
    let (first_source, distant_source) = (Square::new(700, 30), Square::new(3, 4990));
    let (open, piece) = (Board::open(800, 5000).unwrap(), Piece::knight());
    let walled_board = Board::from_fn(800, 5000, |square| (square.row * 7 + square.col) % 11 != 0).unwrap();
    let mut run_counts = Vec::new();
    for board in [&open, &walled_board, &open.with_wrap(Wrap::Both).unwrap()] {
        for (sources, distance_limit) in
            [(&[first_source][..], 20), (&[first_source, distant_source], 9), (&[distant_source], 9000)]
        {
            let search = Search::new(board, &piece).unwrap();
            let field = search.field::<i32>(Sources::goals(sources), Some(distance_limit)).unwrap();
            run_counts.push(field.runs(0..800).count());
            // Without moves or a limit, a field stores its initial distances in an array of the whole board.
            let (squares, distances): (Vec<_>, Vec<_>) =
                field.iter().map(|(square, distance)| (square, i64::from(distance))).unzip();
            let reference = Search::new(board, &Piece::from_moves([]).unwrap()).unwrap();
            let dense_field =
                DynField::compute(&reference, Sources::starts(&squares).with_initial(&distances)).unwrap();
            let picture = render_field(FieldFile {
                field: &Dynamic::I32(field),
                board,
                piece: &piece,
                sources,
                endpoint: Endpoint::Goal,
                georeference: None,
            });
            let heatmap = Heatmap::new(&dense_field).unwrap();
            let options = SceneOptions { piece: Some(&piece), ..SceneOptions::default() }.with_field(
                &heatmap,
                sources,
                Endpoint::Goal,
            );
            assert!(
                picture == render_png(|out| png::write_scene(out, &Scene::new(board, options)?)),
                "{board:?} {distance_limit}"
            );
            assert!(count_pixels(&picture, MARKER_COLOR) > 0);
        }
    }
    // A field of the whole board has one run for each row.
    assert!(run_counts.iter().any(|&count| count < 800) && run_counts.contains(&800), "{run_counts:?}");
}

#[test]
fn a_field_with_far_sources_or_none_is_drawn_on_the_infinite_board() {
    let (board, piece) = (Board::infinite(), Piece::king());
    let render_picture = |sources: &[Square]| {
        let field = Dynamic::I32(Search::new(&board, &piece).unwrap().field(sources, Some(1)).unwrap());
        render_field(FieldFile {
            field: &field,
            board: &board,
            piece: &piece,
            sources,
            endpoint: Endpoint::Start,
            georeference: None,
        })
    };
    let picture = render_picture(&[Square::new(0, 0), Square::new(1 << 29, -1 << 29)]);
    assert!(count_pixels(&picture, MIN_DISTANCE_COLOR) > 0 && count_pixels(&picture, MARKER_COLOR) > 0);
    assert_eq!(count_pixels(&render_picture(&[]), MARKER_COLOR), 0);
}

#[test]
fn svg_legend_text_is_escaped() {
    let options =
        SceneOptions { piece: Some(&Piece::king()), piece_options: &["<b>&".into()], ..SceneOptions::default() };
    let svg = render_svg(&Board::open(1, 1).unwrap(), options);
    assert!(svg.contains(">piece: king, &lt;b&gt;&amp;<"), "{svg}");
}

#[test]
fn a_jump_over_a_wrapped_edge_leaves_and_enters_the_board() {
    let options = SceneOptions { path: &[Square::new(0, 0), Square::new(0, 4)], ..SceneOptions::default() };
    let is_red = |wrap: Option<Wrap>, x: u32| {
        let board = Board::open(1, 5).unwrap().with_wrap(wrap).unwrap();
        render_png(|out| png::write_scene(out, &Scene::new(&board, options)?))[(x, 40)].0 == [0xd5, 0x30, 0x10]
    };
    let (left_edge, middle, right_edge) = (20, 150, 282);
    assert_eq!([left_edge, middle, right_edge].map(|x| is_red(None, x)), [false, true, false]);
    assert_eq!([left_edge, middle, right_edge].map(|x| is_red(Some(Wrap::Cols), x)), [true, false, true]);
}

#[test]
fn svg_width_equals_its_view_box_up_to_the_viewer_limit() {
    let measure_widths = |column_count| {
        let svg =
            render_svg(&Board::from_fn(1, column_count, |position| position.col > 0).unwrap(), SceneOptions::default());
        let parse_number_after = |key: &str| svg.split_once(key)?.1.split(['"', ' ']).next()?.parse::<u32>().ok();
        [" width=\"", "viewBox=\"0 0 "].map(|key| parse_number_after(key).unwrap())
    };
    let ([width, view_box_width], [long_width, long_view_box_width]) = (measure_widths(8), measure_widths(100_000));
    assert_eq!(width, view_box_width);
    assert!((8000..=16_000).contains(&long_width) && long_view_box_width >= 100_000);
}
