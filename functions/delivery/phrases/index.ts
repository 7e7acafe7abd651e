// The catalogues whose codes are stored, and which a page must therefore know.
import './events.js';
import './refusals.js';
import './seal.js';
