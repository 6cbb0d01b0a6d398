"""Writes this folder's two workbooks. Run it here, with openpyxl and LibreOffice installed."""

import os
import subprocess
import tempfile
from datetime import date, datetime

from openpyxl import Workbook

book = Workbook()
book.active.append(["Sales report"])
sheet = book.create_sheet("Sales")
sheet.append(["Daily sales"])
sheet.append([])
sheet.append(["Transaction SN", "Paid at", "Amount", "Note"])
sheet.append(["12345678901234567891", datetime(2026, 12, 1, 23, 59, 59), 19.99, 'two\n"lines"'])
sheet.append([123456789012345, datetime(2026, 12, 1), 0.1 + 0.2])
sheet.append([42, date(2026, 12, 1), 1234.5])
sheet["A6"].number_format = "000000"
sheet["B6"].number_format = "dd/mm/yy"
sheet["C6"].number_format = '"$"#,##0.00'
sheet.append(["Closing balance", 5])
book.save("openpyxl.xlsx")

with tempfile.TemporaryDirectory() as folder:
    # LibreOffice calculates the formula as it saves the workbook again.
    sheet["C5"] = "=0.1+0.2"
    source = os.path.join(folder, "libreoffice.xlsx")
    book.save(source)
    profile = f"-env:UserInstallation=file://{folder}/profile"
    subprocess.run(["soffice", profile, "--headless", "--convert-to", "xlsx", source], check=True)
