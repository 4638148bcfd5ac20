"""Any robot, built in or uploaded: pose it, move it or let it go, and see which terms load its motors."""
