// The package has no types. Its `default` is the path of the program for this platform.
declare module "workerd" {
  const workerd: { default: string };
  export default workerd;
}
