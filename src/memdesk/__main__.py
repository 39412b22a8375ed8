from memdesk.cli.main import main

main(prog_name="memdesk")
