// The player's HTML. It finds each part by its first class, and moves the last few into the charts.

export default `
<div class="gd-judgement"></div>
<div class="gd-sliders"></div>
<p class="gd-notice" role="alert"></p>
<div class="gd-controls" role="group" aria-label="Playback">
  <button type="button" class="gd-back" aria-label="Step back" title="Step back (←)">
    <svg viewBox="0 0 16 16"><path d="M3 3h2v10H3zM13 3v10L6 8z" /></svg>
  </button>
  <button type="button" class="gd-play" title="Play or pause (space)">
    <svg viewBox="0 0 16 16">
      <path class="gd-if-still" d="M4 2.5v11L14 8z" />
      <path class="gd-if-playing" d="M3.5 3h3.2v10H3.5zM9.3 3h3.2v10H9.3z" />
    </svg>
  </button>
  <button type="button" class="gd-forward" aria-label="Step forward" title="Step forward (→)">
    <svg viewBox="0 0 16 16"><path d="M11 3h2v10h-2zM3 3v10l7-5z" /></svg>
  </button>
  <input class="gd-scrub" type="range" min="0" max="1" step="any" aria-label="Step" />
  <select class="gd-speed" aria-label="Speed">
    <option value="0.1">0.1×</option>
    <option value="0.25">0.25×</option>
    <option value="0.5">0.5×</option>
    <option value="1" selected>1×</option>
    <option value="2">2×</option>
    <option value="4">4×</option>
  </select>
  <span class="gd-method"></span>
</div>
<div class="gd-readout">
  <span class="gd-step"></span>
  <span class="gd-j"></span>
  <span class="gd-equation"></span>
</div>
<ol class="gd-legend"></ol>
<div class="gd-switch" role="group" aria-label="Chart"></div>
<div class="gd-panels"></div>

<label class="gd-log"><input type="checkbox" /> J − least, log</label>
<span class="gd-grip"> Try dragging the line<span class="gd-for-fingers">’s rings</span>.</span>
<span class="gd-edit">
  Drag a point<span class="gd-also"> or the line</span>, or click to <button type="button" class="gd-add">add one</button>.
  <button type="button" class="gd-remove"></button>
</span>
<span class="gd-pickers">
  <select aria-label="Landscape across"></select>
  <select aria-label="Landscape up"></select>
</span>
<span class="gd-hint">Drag the start, or <button type="button" class="gd-type">type it</button>. </span>
<span class="gd-typing">
  <label><span class="gd-starting"></span><input type="text" data-box="start" autocomplete="off" autocapitalize="off" spellcheck="false" /></label>
  <button type="button" class="gd-reset" aria-label="Start from θ = 0 again">Back to 0</button>
</span>
`;
