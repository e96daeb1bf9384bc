//! The `trapdoor` command.

fn main() -> std::process::ExitCode {
    trapdoor_vm::run_command_line()
}
