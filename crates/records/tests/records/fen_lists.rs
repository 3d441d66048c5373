use loa_records::{ConvertSettings, PuzzleFormat, PuzzleRow, convert, is_fen_list, read_fen_list};
use loa_rules::{Position, Rules, Start};

use crate::samples::{Folder, SHORT, assert_fails, utf16};

fn after_b1b3() -> Position {
    Position::STANDARD.play("b1b3".parse().unwrap())
}

#[test]
fn every_fen_is_kept_in_order_however_the_list_was_saved() {
    let folder = Folder::new();
    let [start, next] = [Position::STANDARD, after_b1b3()];
    let plain = format!("{next}\n{start}\n{next}\n");
    for (name, bytes) in [
        ("a.txt", plain.clone().into_bytes()),
        ("b.fen", utf16(&format!("My positions\r\n\r\n{}", plain.replace('\n', "\r\n")))),
        ("c.epd", plain.replace(" 0 1", " bm c1c3; id \"x\";").into()),
        ("d.csv", format!("id;rules;FEN;best\n1;standard;{next};a2c2\n2;standard;{start};b1b3\n3;;{next};").into()),
        ("e.txt", format!("position fen {start} moves b1b3\r{start} # a remark\r{next}").into()),
    ] {
        let path = folder.write(name, bytes);
        let positions: Vec<_> = read_fen_list(&path).unwrap().positions.into_iter().map(Start::position).collect();
        assert!(is_fen_list(&path) && positions == [next, start, next], "{name}: {positions:?}");
    }
}

#[test]
fn a_rules_column_is_read_with_the_positions() {
    let folder = Folder::new();
    let start = Position::STANDARD;
    let puzzle = PuzzleRow { position: start, solution: &[], difficulty: 1, rules: Rules::Olympiad };
    for (name, bytes) in [
        ("a.csv", PuzzleFormat::Csv.encode(&[puzzle; 2])),
        ("b.parquet", PuzzleFormat::Parquet.encode(&[puzzle; 2])),
        ("c.csv", format!("note,Rules,fen\r\n\"one, two\",Olympiad,{start}\r\nthree,,{start}").into()),
    ] {
        assert_eq!(read_fen_list(&folder.write(name, bytes)).unwrap().rule_sets, [Rules::Olympiad], "{name}");
    }
    assert_fails(read_fen_list(&folder.write("d.csv", format!("fen,rules\n{start},chess"))), &["line 2", "chess"]);
}

#[test]
fn games_that_state_their_start_are_no_list_of_fens() {
    let folder = Folder::new();
    let start = Position::STANDARD;
    for (name, text) in [
        ("a.txt", format!("{start}\n1. b1b3 *")),
        ("b.txt", format!("[FEN \"{start}\"]\n\n*")),
        ("c.csv", format!("start,moves,result\n{start},b1b3,1")),
    ] {
        assert!(!is_fen_list(&folder.write(name, text)), "{name}");
    }
}

#[test]
fn a_line_that_is_no_open_position_is_named_also_far_into_the_file() {
    let folder = Folder::new();
    let good = format!("{}\r\n", Position::STANDARD).repeat(25_000);
    for (line, phrase) in
        [("8/8/8/8 w", "8 ranks"), ("LL6/8/8/8/8/8/8/l6l b", "already connected"), ("total", "holds no FEN")]
    {
        assert_fails(read_fen_list(&folder.write("a.txt", good.clone() + line)), &["a.txt, line 25001", phrase]);
    }
    let start = Position::STANDARD;
    assert_fails(read_fen_list(&folder.write("a.txt", format!("8/8 w\n{start}"))), &["line 1", "8 ranks"]);
    assert_fails(read_fen_list(&folder.write("a.csv", format!("id,fen\n1,\n2,{start}"))), &["line 2", "no FEN"]);
    assert_fails(read_fen_list(&folder.write("a.csv", format!("start,fen\n{start},{start}"))), &["line 2", "two FENs"]);
}

#[test]
fn a_table_of_positions_lists_their_legal_moves_and_reads_back_as_fens() {
    let folder = Folder::new();
    folder.write("a.txt", SHORT);
    let positions: Vec<_> = folder.read("a.txt").unwrap()[0].positions().collect();
    for out in ["p.csv", "p.parquet"] {
        let settings = ConvertSettings { positions: true, legal_moves: true, ..folder.settings(&["a.txt"], out) };
        convert(&settings, &loa_jobs::Context::silent(1)).unwrap();
        assert!(is_fen_list(&folder.path(out)));
        assert!(
            read_fen_list(&folder.path(out)).unwrap().positions.into_iter().map(Start::position).eq(positions.clone())
        );
    }
    let mut table = csv::Reader::from_path(folder.path("p.csv")).unwrap();
    let column = table.headers().unwrap().iter().position(|name| name == "legal_moves").unwrap();
    let listed: Vec<_> = table.records().map(|row| row.unwrap()[column].to_owned()).collect();
    assert_eq!(listed[0].split(' ').count(), 36);
    for (position, moves) in positions.iter().zip(listed) {
        assert!(moves.split(' ').map(|mv| mv.parse().ok()).eq(position.legal_moves().into_iter().map(Some)));
    }
}
