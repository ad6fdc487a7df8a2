"""The local server of `turnwright web`: the built page, and the engine behind a WebSocket."""
