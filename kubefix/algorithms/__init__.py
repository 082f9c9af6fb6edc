"""What steps cannot say. `call: some-name` in a rule runs the function `some_name` of the file `some_name.py`."""
