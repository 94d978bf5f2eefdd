from crows.cli import main

main()
