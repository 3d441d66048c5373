use loa_records::{NumberTable, Result};

use crate::samples::{Folder, SHORT, assert_fails, utf16};

/// The column `x` of a table.
fn column(bytes: impl AsRef<[u8]>) -> Result<Vec<f64>> {
    let folder = Folder::new();
    let table = NumberTable::open(folder.write("mine.csv", bytes), "result", &loa_jobs::Context::silent(3))?;
    let x = table.find("x")?;
    assert!(!table.is_text(x));
    let blocks = (0..table.block_count()).map(|index| Ok(table.read_block(index, &[x], None)?.columns.remove(0)));
    Ok(blocks.collect::<Result<Vec<_>>>()?.concat())
}

#[test]
fn numbers_read_the_same_in_every_country() {
    let forms = [
        "x,result\n1250,1\n-0.5,0\n1.125,0.5\n".into(),
        "My features\n\nX;Result\n1.250;1\n-0,5;0\n;\n1,125;0,5\n".into(),
        "x;result\n1\u{a0}250;1\n\u{2212}0,5;0\n112,5 %;0,5\n".into(),
        "x,result\n\"1,250\",1\n(0.5),0\n1.125E+00,0.5\n".into(),
        ",x,result\n0,1250,1\n1,\"-0,5\",0\n2,\"1,125\",\"0,5\"".into(),
        utf16("x\tresult\r\n1250\tTRUE\r\n-.5\tFALSE\r\n+1.125\tTRUE\r\n"),
    ];
    for form in forms {
        assert_eq!(column(&form).unwrap(), [1250.0, -0.5, 1.125], "{}", form.escape_ascii());
    }
}

#[test]
fn a_number_that_reads_two_ways_is_refused() {
    assert_fails(column("x;result\n1.250;1\n"), &["mine.csv, line 2", "`1.250`", "decimals or thousands"]);
    assert_fails(column("x,result\n3,0\n\"1,250\",1\n"), &["line 3", "`1,250`", "decimals or thousands"]);
    assert_fails(column("x;result\n0,5;1\n0.5;1\n"), &["line 3", "`0.5`", "decimal mark"]);
}

#[test]
fn a_cell_without_a_number_is_named() {
    assert_fails(column("x,result\n1,1\n\n,0\n"), &["line 4: column `x` is empty"]);
    assert_fails(column("x,result\n1,1\ninf,0\n"), &["line 3", "`inf`"]);
    assert_fails(column("x,result\n1,1\n0,5,1\n"), &["line 3", "3 cells"]);
    assert_fails(column("x,outcome\n1,1\n"), &["no column is named `result`", "`outcome`"]);
    assert_fails(column("x,X,result\n1,1,1\n"), &["two columns"]);
    assert_fails(column("x,result\n"), &["no rows"]);
}

#[test]
fn a_long_table_comes_in_blocks_that_know_their_lines_and_groups() {
    let rows: String = (0..100_000).map(|row| format!("game {},{row},1\n", row / 2)).collect();
    let folder = Folder::new();
    let table = NumberTable::open(
        folder.write("mine.csv", format!("game,x,result\n{rows}")),
        "result",
        &loa_jobs::Context::silent(3),
    )
    .unwrap();
    assert!(table.rows() == 100_000 && table.block_count() > 2 && table.is_text(0));
    let last = table.read_block(table.block_count() - 1, &[1], Some(0)).unwrap();
    assert!(last.columns[0].iter().copied().eq((last.first_row..100_000).map(|row| row as f64)));
    assert!(last.place(last.rows() - 1).ends_with("mine.csv, line 100001"));
    let groups = last.groups.unwrap();
    assert!(groups.ends_with(&["game 49998", "game 49999", "game 49999"].map(NumberTable::group_of)));
    assert_ne!(groups[1], groups[2]);
}

#[test]
fn a_table_is_a_file_without_moves() {
    let folder = Folder::new();
    assert!(NumberTable::is_table(folder.write("mine.csv", "x,result\n1,1\n")));
    assert!(!NumberTable::is_table(folder.write("games.csv", format!("moves,result\n{SHORT},1\n"))));
}
