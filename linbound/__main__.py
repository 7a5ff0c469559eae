"""`python -m linbound` is the `linbound` command."""

from linbound.cli.main import main

if __name__ == "__main__":
    main(prog_name="linbound")
