//! Which files beside a script make an engine what it is.

use std::path::Path;

use crate::fixtures::mock;

/// The files that an engine is found to import, when it is given the first of `files`.
fn imports(files: &[(&str, &str)]) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| loa_jobs::write_whole(&folder.path().join(name), text).unwrap());
    let identity = mock(&format!("'{}'", folder.path().join(files[0].0).display())).identity();
    let relative = |path: &String| {
        let path = Path::new(path).canonicalize().unwrap();
        path.strip_prefix(folder.path().canonicalize().unwrap()).unwrap().to_str().unwrap().replace('\\', "/")
    };
    let mut found: Vec<String> = identity["imports"].as_object().unwrap().keys().map(relative).collect();
    found.sort();
    found
}

#[test]
fn javascript_imports_are_followed_to_any_depth() {
    let found = imports(&[
        ("ai.js", "import { serve } from 'loa-engine/ugi';\nimport {\n  best,\n} from \"./lib/search.js\";"),
        ("lib/search.js", "const score = require('../score'); const book = await import('./book')"),
        ("lib/book/index.ts", "export * from './lines.js'"),
        ("lib/book/lines.ts", ""),
        ("score.js", "import weights from './weights.json' with { type: 'json' };\nimport './ai.js';"),
        ("weights.json", "[1]"),
    ]);
    assert_eq!(found, ["ai.js", "lib/book/index.ts", "lib/book/lines.ts", "lib/search.js", "score.js", "weights.json"]);
}

#[test]
fn python_imports_and_models_are_followed() {
    let found = imports(&[
        ("ai.py", "import os, rules as r\nfrom brain import search\nmodel = load('net.onnx')"),
        ("rules.py", ""),
        ("brain/__init__.py", ""),
        ("brain/search.py", "def best():\n    from .score import value\n    from . import order"),
        ("brain/score.py", ""),
        ("brain/order.py", ""),
        ("net.onnx", ""),
    ]);
    let package = ["brain/__init__.py", "brain/order.py", "brain/score.py", "brain/search.py"];
    assert_eq!(found, [&["ai.py"][..], &package, &["net.onnx", "rules.py"]].concat());
}

#[test]
fn a_wrapper_script_leads_to_the_engine_that_it_starts() {
    let wrapper = "#!/bin/sh\nexec \"$(dirname \"$0\")\"/engine --log engine.log";
    assert_eq!(imports(&[("run", wrapper), ("engine", "\x7fELF"), ("engine.log", "")]), ["engine", "run"]);
}

#[test]
fn logs_and_unrelated_files_are_no_part_of_an_engine() {
    let script = "// Stronger than old.js.\nimport test from 'tape';\n\
                  require('fs').appendFileSync('moves.log', old); save('stats.json');";
    let files = [("ai.js", script), ("old.js", ""), ("test.js", ""), ("moves.log", ""), ("stats.json", "")];
    assert_eq!(imports(&files), ["ai.js"]);
}
