"""What a contest needs of GitHub. `host doctor` reads each requirement; `host setup` mends it."""
