from dsh_reins.cli import main

if __name__ == "__main__":
    main()
