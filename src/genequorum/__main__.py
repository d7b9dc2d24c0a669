from genequorum.cli import main

main()
