use crate::sandbox::Sandbox;

fn commands(sandbox: &Sandbox) -> Vec<String> {
    let help = sandbox.run("--help");
    let rows =
        help.lines().skip_while(|line| *line != "Commands:").skip(1).map_while(|row| row.split_whitespace().next());
    rows.filter(|name| *name != "help").map(String::from).collect()
}

#[test]
fn every_command_has_an_example_whose_flags_exist_and_a_row_in_the_manual() {
    let sandbox = Sandbox::new();
    let commands = commands(&sandbox);
    assert!(commands.len() > 12, "{commands:?}");
    for name in commands {
        let help = sandbox.run(&format!("{name} --help"));
        let (flags, examples) = help.split_once("\nExample").unwrap_or_else(|| panic!("{name} has no example"));
        let own: Vec<_> = examples.lines().filter(|line| line.starts_with(&format!("  loa {name}"))).collect();
        assert!(!own.is_empty(), "{name} has no example");
        for flag in own.iter().flat_map(|line| shlex::split(line).unwrap()).filter(|word| word.starts_with("--")) {
            assert!(flags.split_whitespace().any(|word| word == flag), "`loa {name}` has no {flag}");
        }
        assert!(include_str!("../../docs/commands.md").contains(&format!("| [`loa {name}")), "{name} is not listed");
    }
}

#[test]
fn completions_know_the_commands_and_their_flags() {
    let sandbox = Sandbox::new();
    for shell in ["bash", "zsh", "fish", "PowerShell", "elvish"] {
        let script = sandbox.run(&format!("completions {shell}"));
        assert!(script.contains("selfplay") && script.contains("opening-plies"), "{shell}");
    }
}
