// Most languages' JSON libraries write `null` for a field that has no value, where JavaScript's
// leaves the field out. A request means the same in either form.
import { z } from "zod";

function fieldWithNullAsAbsent(field: z.ZodType): z.ZodType {
  if (!(field instanceof z.ZodOptional || field instanceof z.ZodDefault)) return rebuilt(field);
  const valueIfAbsent: unknown = field.parse(undefined);
  const given = rebuilt(field.unwrap() as z.ZodType)
    .nullable()
    .transform((value) => value ?? valueIfAbsent);
  const lenient = valueIfAbsent === undefined ? given.optional() : given.default(valueIfAbsent);
  return lenient.meta(field.meta() ?? {});
}

/** A copy of the schema with other parts, which keeps its checks, its name and its description. */
function withParts(schema: z.ZodType, parts: object): z.ZodType {
  return schema.clone({ ...schema.def, ...parts }).meta(schema.meta() ?? {});
}

function rebuilt(schema: z.ZodType): z.ZodType {
  if (schema instanceof z.ZodObject) {
    const fields = Object.entries<z.ZodType>(schema.shape);
    const lenient = fields.map(([name, field]) => [name, fieldWithNullAsAbsent(field)] as const);
    return withParts(schema, { shape: Object.fromEntries(lenient) });
  }
  if (schema instanceof z.ZodArray) {
    return withParts(schema, { element: rebuilt(schema.element as z.ZodType) });
  }
  if (schema instanceof z.ZodUnion) {
    return withParts(schema, { options: (schema.options as z.ZodType[]).map(rebuilt) });
  }
  return schema;
}

/** The same schema, except that each optional field, at any depth, reads `null` as if it were absent. */
export function withNullAsAbsent<Schema extends z.ZodType>(schema: Schema): Schema {
  return rebuilt(schema) as Schema;
}
