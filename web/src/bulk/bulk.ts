import "./bulk.css";

export { Review } from "./Review";
export { Selecting } from "./Selecting";
