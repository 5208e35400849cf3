export { encodeTile } from "./linear-encode";
