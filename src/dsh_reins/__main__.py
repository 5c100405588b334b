import gc
import sys


def main() -> None:
    gc.set_threshold(50_000)  # Imports leave no garbage, and most commands end before a collection is due.
    # What these two begin goes on, on another core, while the command line loads.
    if sys.argv[1:2] == ["up"]:
        from dsh_reins.setup import head_start

        return head_start.around(_run)
    if sys.argv[1:2] == ["ports"] and "stop" not in sys.argv:
        from dsh_reins.ports.ahead import scan_ahead

        scan_ahead()
    return _run()


def _run() -> None:
    from dsh_reins import cli

    cli.main()


if __name__ == "__main__":
    main()
