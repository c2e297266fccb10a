from askrelay.main import main

main(prog_name="askrelay")
