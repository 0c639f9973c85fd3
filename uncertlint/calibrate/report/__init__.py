"""One module for each way to show a calibration: `text`, `json` and `plot`."""
