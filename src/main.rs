fn main() -> std::process::ExitCode {
    cowbatch::main()
}
