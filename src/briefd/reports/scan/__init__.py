"""Reading a page as a browser does. `reports/html_scan.py` is the way in."""
