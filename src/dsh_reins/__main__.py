import sys


def main() -> None:
    if sys.argv[1:2] == ["ports"] and "stop" not in sys.argv:
        from dsh_reins.ports.ahead import scan_ahead

        scan_ahead()  # It runs on another core while the command line loads, which takes as long.
    from dsh_reins import cli

    cli.main()


if __name__ == "__main__":
    main()
