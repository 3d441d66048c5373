use loa_records::Dataset;
use loa_rules::Rules;

use crate::samples::Folder;

fn write(folder: &Folder, name: &str, text: &str) {
    std::fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
    folder.write(name, text);
}

#[test]
fn the_names_of_folders_are_columns_of_one_table() {
    let folder = Folder::new();
    write(&folder, "t/rules=olympiad/first=net%2Cdepth%3D3/result=1/part-0.csv", "game,pair,moves\n5,2,b1b3\n");
    write(
        &folder,
        "t/rules=standard/first=x/result=__HIVE_DEFAULT_PARTITION__/part-0.csv",
        "game,pair,first,moves\n4,2,own,c1c3\n",
    );
    write(&folder, "t/rules=standard/first=x/result=0/part-1.csv", "game,pair,moves\n");
    write(&folder, "t/_temporary/0/part-2.csv", "moves,result\nd1d3,1\n");
    folder.convert(&["t"], "all.csv");
    let games = folder.read("all.csv").unwrap();
    let seen: Vec<_> =
        games.iter().map(|game| (game.game, game.pair, game.rules, &*game.first, game.result.is_some())).collect();
    assert_eq!(seen, [(5, Some(2), Rules::Olympiad, "net,depth=3", true), (4, Some(2), Rules::Standard, "own", false)]);
}

#[test]
fn renaming_a_partition_changes_the_identity() {
    for table in ["moves,result\nb1b3,1\n", "game,move,result\n0,b1b3,1\n"] {
        let folder = Folder::new();
        let [ann, bob, seated_second, moved] = ["first=ann", "first=bob", "second=ann", "copy/first=ann"].map(|name| {
            write(&folder, &format!("{name}/a.csv"), table);
            Dataset::open(&[folder.path(name)]).unwrap().identity().unwrap()
        });
        assert!(ann != bob && ann != seated_second && ann == moved, "{table}");
    }
}
