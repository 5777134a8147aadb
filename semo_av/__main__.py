from semo_av.cli.main import main

main()
