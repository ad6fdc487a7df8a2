// What esbuild can import besides code.

declare module "*.css";
declare module "*.rules" {
  const text: string;
  export default text;
}
declare module "*.yaml" {
  const text: string;
  export default text;
}
