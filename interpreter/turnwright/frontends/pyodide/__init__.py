"""The engine in Pyodide: what runs in each worker, and the steps of its build that need Python."""
