// Writes each service's bundle into dist/services/NAME/, for the images of deploy/Dockerfile.
import { packageFile } from "../../service/package-file.ts";
import { bundleService, SERVICE_FILES, type ServiceName } from "./service-bundle.ts";

for (const service of Object.keys(SERVICE_FILES) as ServiceName[]) {
  await bundleService(service, packageFile(`dist/services/${service}`));
}
