"""Turns paths into a plan: every file's new text and every finding. Writes the plan, or shows it as a diff."""
