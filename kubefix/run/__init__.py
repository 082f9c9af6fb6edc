"""Makes the plan for a run: walks the workspace, lets the hosts claim its files, and has each unit decided."""
