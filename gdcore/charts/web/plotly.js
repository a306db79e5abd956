// plotly.js, as the installed `plotly` package has it. assets.py supplies the file.

import "./plotly.min.js";

export default window.Plotly;
