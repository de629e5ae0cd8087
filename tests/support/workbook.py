"""A spreadsheet in memory: what people do to it, and what the API's requests do."""

from copy import deepcopy
from dataclasses import dataclass, field
from typing import NamedTuple

from tests.support.discovery import Invalid, check_mask, parse_mask


class Formula(NamedTuple):
    """With no source, a value that spilled from an array formula."""

    source: str | None
    result: object


class Formatted(NamedTuple):
    number: float
    shown: str


REF_ERROR = Formula("=Gone!A1", "#REF!")


@dataclass
class Tab:
    id: int
    title: str
    # A cell is a str, a number, a Formula or a Formatted, and "" when blank.
    rows: list = field(default_factory=list)
    height: int = 1000
    width: int = 26
    frozen: int = 0
    dropdowns: dict = field(default_factory=dict)
    metadata: dict = field(default_factory=dict)

    def set(self, row, column, value):
        self.rows += [[] for _ in range(row + 1 - len(self.rows))]
        self.rows[row] += [""] * (column + 1 - len(self.rows[row]))
        self.rows[row][column] = value

    def records(self):
        """The named rows under the first row's headers, by name."""
        headers, *rows = self.rows
        named = [
            dict(zip(headers, row + [""] * len(headers), strict=False)) for row in rows if row and row[0]
        ]
        records = {record[headers[0]]: record for record in named}
        assert len(records) == len(named), "a row is doubled"
        return records

    def row_of(self, name):
        return next(index for index, row in enumerate(self.rows) if name in row)

    def __getitem__(self, place):
        name, header = place
        return (self.rows[self.row_of(name)] + [""] * self.width)[self.rows[0].index(header)]

    def __setitem__(self, place, value):
        name, header = place
        self.set(self.row_of(name), self.rows[0].index(header), value)

    def add(self, cells):
        self.rows.append([cells.get(header, "") for header in self.rows[0]])

    def remove(self, name):
        del self.rows[self.row_of(name)]

    def reverse(self):
        self.rows[1:] = self.rows[:0:-1]

    def insert_column(self, at, header, value=""):
        self.width += 1
        for index, row in enumerate(self.rows):
            row += [""] * (at - len(row))
            row.insert(at, value if index else header)

    def pop_column(self, header):
        at = self.rows[0].index(header)
        return [row.pop(at) if at < len(row) else "" for row in self.rows]

    def move_column(self, header, to):
        cells = self.pop_column(header)
        self.insert_column(to, header)
        for index, cell in enumerate(cells):
            self.set(index, to, cell)

    def describe(self, with_cells):
        size = {"rowCount": self.height, "columnCount": self.width, "frozenRowCount": self.frozen}
        properties = {"sheetId": self.id, "title": self.title, "gridProperties": _without_zeros(size)}
        described = {
            "properties": _without_zeros(properties),
            "developerMetadata": list(self.metadata.values()),
        }
        if with_cells:
            rows = [{"values": [_cell_data(cell) for cell in _trimmed(row)]} for row in self.rows]
            described["data"] = [{"rowData": rows}]
        return described


@dataclass
class Workbook:
    id: str
    title: str = "Friday PUGs"
    tabs: list = field(default_factory=lambda: [Tab(0, "Sheet1")])
    # "edit", "view" or None.
    access: str | None = "edit"
    is_excel: bool = False

    @property
    def url(self):
        return f"https://docs.google.com/spreadsheets/d/{self.id}/edit#gid=0"

    @property
    def roster(self):
        return self.tab("Roster")

    def tab(self, title):
        return next((tab for tab in self.tabs if tab.title.casefold() == title.casefold()), None)

    def update(self, requests):
        """All the requests, or none."""
        for book in (deepcopy(self), self):
            for request in requests:
                ((kind, arguments),) = request.items()
                getattr(book, f"_{kind}")(**arguments)

    def _by_id(self, tab_id):
        if tab := next((tab for tab in self.tabs if tab.id == tab_id), None):
            return tab
        raise Invalid(f"No grid with id: {tab_id}")

    def _addSheet(self, properties):
        if self.tab(properties["title"]) or properties["sheetId"] in [tab.id for tab in self.tabs]:
            raise Invalid("A sheet with that name or id already exists.")
        size = properties.get("gridProperties", {})
        tab = Tab(
            properties["sheetId"],
            properties["title"],
            [],
            size.get("rowCount", 1000),
            size.get("columnCount", 26),
        )
        self.tabs.insert(properties.get("index", len(self.tabs)), tab)

    def _updateCells(self, start, rows, fields):
        assert fields == "userEnteredValue"
        tab = self._by_id(start["sheetId"])
        for down, row in enumerate(rows, start["rowIndex"]):
            for across, data in enumerate(row["values"], start["columnIndex"]):
                if down >= tab.height or across >= tab.width:
                    raise Invalid("Range exceeds grid limits.")
                ((kind, value),) = data.get("userEnteredValue", {"stringValue": ""}).items()
                tab.set(down, across, Formula(value, "ran") if kind == "formulaValue" else value)

    def _appendCells(self, sheetId, rows, fields):
        tab = self._by_id(sheetId)
        end = max((index + 1 for index, row in enumerate(tab.rows) if _trimmed(row)), default=0)
        tab.height = max(tab.height, end + len(rows))
        self._updateCells({"sheetId": sheetId, "rowIndex": end, "columnIndex": 0}, rows, fields)

    def _appendDimension(self, sheetId, dimension, length):
        tab = self._by_id(sheetId)
        tab.height += length * (dimension == "ROWS")
        tab.width += length * (dimension == "COLUMNS")

    def _deleteDimension(self, range):
        assert range["dimension"] == "ROWS"
        tab = self._by_id(range["sheetId"])
        tab.height -= range["endIndex"] - range["startIndex"]
        if tab.height <= tab.frozen:
            raise Invalid("It is not possible to delete all non-frozen rows.")
        del tab.rows[range["startIndex"] : range["endIndex"]]

    def _createDeveloperMetadata(self, developerMetadata):
        if any(developerMetadata["metadataId"] in tab.metadata for tab in self.tabs):
            raise Invalid("Developer metadata with that ID already exists.")
        tab = self._by_id(developerMetadata["location"]["sheetId"])
        tab.metadata[developerMetadata["metadataId"]] = developerMetadata

    def _deleteDeveloperMetadata(self, dataFilter):
        for tab in self.tabs:
            tab.metadata.pop(dataFilter["developerMetadataLookup"]["metadataId"], None)

    def _updateSheetProperties(self, properties, fields):
        check_mask(parse_mask(fields), {"$ref": "SheetProperties"})
        self._by_id(properties["sheetId"]).frozen = properties["gridProperties"]["frozenRowCount"]

    def _setDataValidation(self, range, rule):
        choices = [value["userEnteredValue"] for value in rule["condition"]["values"]]
        self._by_id(range["sheetId"]).dropdowns[range["startColumnIndex"]] = choices

    def _repeatCell(self, range, cell, fields):
        check_mask(parse_mask(fields), {"$ref": "CellData"})
        self._by_id(range["sheetId"])

    def _updateDimensionProperties(self, range, properties, fields):
        check_mask(parse_mask(fields), {"$ref": "DimensionProperties"})
        if range["endIndex"] > self._by_id(range["sheetId"]).width:
            raise Invalid("Range exceeds grid limits.")


def _without_zeros(properties):
    return {key: value for key, value in properties.items() if value != 0}


def _trimmed(row):
    return row[: max((index + 1 for index, cell in enumerate(row) if cell != ""), default=0)]


def _cell_data(cell):
    if isinstance(cell, Formula):
        data = _cell_data(cell.result) | {"userEnteredValue": {"formulaValue": cell.source}}
        if cell.result == "#REF!":
            data["effectiveValue"] = {"errorValue": {"type": "REF"}}
        return data if cell.source else {key: data[key] for key in ("effectiveValue", "formattedValue")}
    if isinstance(cell, Formatted):
        return _cell_data(cell.number) | {"formattedValue": cell.shown}
    if cell == "":
        return {}
    value = {"stringValue" if isinstance(cell, str) else "numberValue": cell}
    # As a German sheet shows numbers, which would be misread.
    shown = cell if isinstance(cell, str) else f"{cell:,.0f} €".replace(",", ".")
    return {"userEnteredValue": value, "effectiveValue": value, "formattedValue": shown}
