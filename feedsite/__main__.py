from feedsite.cli import main

main()
