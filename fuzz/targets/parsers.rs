//! No input may make a parser panic.
#![no_main]

use leapers::{Board, Piece, Search, Size};
use leapers_formats::Notation;
use leapers_formats::geo::{GeoKeys, Georeference};
use leapers_formats::read::{self, BoardFile, Options, Source, Spaces};
use leapers_formats::write::Printer;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let file_names = ["file", "file.csv", "file", "file.tsv", "file.scen"];
    let source = Source { name: file_names[bytes.len() % file_names.len()].into(), bytes: bytes.into() };
    // A third-party library decodes images, and a short image header can require gigabytes.
    let is_image = [&b"\x89PNG"[..], b"GIF8", b"\xff\xd8", b"BM"].iter().any(|magic| bytes.starts_with(magic));
    let has_long_number = bytes.windows(4).any(|window| window.iter().all(u8::is_ascii_digit));
    if is_image || bytes.starts_with(b"P") && has_long_number {
        return;
    }
    // A sparse TIFF of a few bytes can have any size.
    let defaults = Options { max_square_count: Some(1 << 16), attachments: Some(&[]), ..Options::default() };
    for options in [
        defaults,
        Options { wall: Some("1..3,x"), markers: &['A', '█'], ..defaults },
        Options { wall: Some("#, "), ..defaults },
        Options { wall: Some("#"), spaces: Some(Spaces::Open), ..defaults },
        Options { open: Some("0"), spaces: Some(Spaces::Ignore), ..defaults },
    ] {
        let _ = read::read_board(&source, &options);
    }
    let board = Board::from_mask(2, 2, &[1, 0, 1, 1]).unwrap();
    let mut file = BoardFile::from(board.clone());
    for base in [Some(file.clone()), None] {
        let _ = read::add_layers(base.clone(), None, Some(source.borrow()), &defaults);
        let options = Options { band: Some(2), nodata: Some(1.0), ..defaults };
        let _ = read::add_layers(base, Some(source.borrow()), None, &options);
    }
    let _ =
        (read::add_links(&board, &source), read::add_blocked_moves(&board, &source), read::read_slope_table(&source));
    file.georeference = Georeference::from_transform([1.0, 0.0, 0.0, 0.0, -1.0, 2.0], GeoKeys::default()).ok();
    let _ = read::read_points(&source, &file, Some(1.0));
    let search = Search::new(&Board::infinite(), &Piece::knight()).unwrap();
    let _ = read::read_pairs(&source, Some(Size { rows: 8, cols: 8 }), |pairs| search.pair_distances::<i64>(pairs));
    let text = String::from_utf8_lossy(bytes);
    let grid = Source { name: "grid".into(), bytes: b"0 1"[..].into() };
    let _ = read::read_board(&grid, &Options { wall: Some(&text), ..defaults });
    let _ = (text.parse::<Piece>(), Piece::parse_moves(&text), Notation::parse(&text, Some(Size { rows: 9, cols: 9 })));
    // For some problems, an input of a few digits has a huge output.
    let is_small = source.bytes.is_ascii()
        && !text.contains(['e', 'E'])
        && !bytes.windows(3).any(|window| window.iter().all(u8::is_ascii_digit));
    let large_output_problems = ["ab-knight", "knightl", "luogu-p1443", "cses-3217"];
    for problem in
        leapers_judge::PROBLEMS.iter().filter(|problem| is_small || !large_output_problems.contains(&problem.name))
    {
        let _ = (problem.solve)(&source.decode_text(), &mut Printer::new(&mut std::io::sink()));
    }
});
