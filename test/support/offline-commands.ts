/** Each with a file that is missing, and what it says of that: so it has loaded its code, and does no work. */
export const OFFLINE_COMMANDS = [
  ['config check', /^$/],
  ['evidence --verify none', /none cannot be read as a ZIP/],
  ['letters check x.ctrl --key none', /is not named like a control file/],
  ['letters pack --sample 1 --key none', /none.*cannot be read|no such file/],
  ['directory check none', /none/],
  ['directory export job --folder none', /poststelle.yaml does not exist/],
  ['delivery seal none --key a --certificate b --out c', /none.*cannot be read/],
  ['delivery verify none', /none.*cannot be read|no such file/],
  ['billing convert none --type mu', /none/],
  ['billing fetch none --user a', /POSTSTELLE_PASSWORD|--server|none/],
];
