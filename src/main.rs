fn main() -> std::process::ExitCode {
    turnwise::cli::run()
}
