fn main() -> std::process::ExitCode {
    turnwise::run_program()
}
