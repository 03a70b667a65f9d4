/* Types and methods, and what an object says about itself. */
#include "toyvm/vm.h"

static hl_status keep_name(hl_vm *vm, const char **name)
{
    if (!*name)
        return HL_INVALID;
    size_t length = strnlen(*name, VM_MAX_NAME + 1);
    uint32_t index;
    if (length > VM_MAX_NAME)
        return HL_LIMIT;
    if (!names_intern(vm->allocator, &vm->names, *name, length, &index))
        return HL_NO_MEMORY;
    *name = vm->names.texts.items[index];
    return HL_OK;
}

hl_status hl_define_type(hl_vm *vm, const struct hl_type_spec *spec, hl_type **type)
{
    hl_type fresh = {.fast.extent = UINT64_MAX,
                     .index = (uint32_t)vm->types.count,
                     .clr_id = vm->types.count + 1};
    copy_sized(&fresh.spec, sizeof fresh.spec, spec, spec->size);
    if (vm->types.count == MAX_TYPES || fresh.spec.payload > VM_MAX_OBJECT_SIZE)
        return HL_LIMIT;
    TRY(keep_name(vm, &fresh.spec.name));
    fresh.fast.size =
        max_u64(MIN_OBJECT_SIZE, WORD + (uint64_t)fresh.spec.slots * WORD + fresh.spec.payload);
    hl_type *defined = vec_reserve(vm->allocator, &vm->types, vm->types.count + 1) &&
                               vec_reserve(vm->allocator, &vm->types_by_clr_id, vm->types.count + 1)
                           ? memory_take(vm->allocator, sizeof fresh)
                           : NULL;
    if (!defined)
        return HL_NO_MEMORY;
    *defined = fresh;
    vm->types_by_clr_id.items[vm->types_by_clr_id.count++] = defined;
    *type = vm->types.items[vm->types.count++] = defined;
    return HL_OK;
}

hl_status hl_define_method(hl_vm *vm, const char *name, hl_method **method)
{
    TRY(keep_name(vm, &name));
    hl_method *defined = vec_reserve(vm->allocator, &vm->methods, vm->methods.count + 1)
                             ? memory_take(vm->allocator, sizeof *defined)
                             : NULL;
    if (!defined)
        return HL_NO_MEMORY;
    *defined = (hl_method){.name = name, .id = vm->methods.count + 1};
    *method = vm->methods.items[vm->methods.count++] = defined;
    return HL_OK;
}

hl_status hl_name_slot(hl_vm *vm, hl_type *type, const char *name)
{
    TRY(keep_name(vm, &name));
    return vec_push(vm->allocator, &type->slot_names, name) ? HL_OK : HL_NO_MEMORY;
}

const char *hl_type_name(const hl_type *type)
{
    return type->spec.name;
}

const char *hl_method_name(const hl_method *method)
{
    return method->name;
}

hl_method *hl_method_of_site(const hl_vm *vm, hl_function_id site)
{
    return site - 1 < vm->methods.count ? vm->methods.items[site - 1] : NULL;
}

hl_class_id hl_type_id(const hl_type *type)
{
    return (hl_class_id)type->index + 1;
}

hl_type *hl_type_of(const hl_vm *vm, hl_ref object)
{
    if (!is_reference(object))
        return NULL;
    if (vm_is_interposed(vm))
        return vm->interposer->shape_of(vm, object, __func__).type;
    return vm->types.items[object_type(object)];
}

uint64_t hl_size_of(const hl_vm *vm, hl_ref object)
{
    if (vm_is_interposed(vm))
        return vm->interposer->shape_of(vm, object, __func__).size;
    return vm_size_of(vm, object);
}

static inline uint32_t count_slots(const hl_vm *vm, hl_ref object, const char *call)
{
    if (vm_is_interposed(vm))
        return vm->interposer->shape_of(vm, object, call).slots;
    return is_large(object) ? heap_slots_of(vm->heap, object) : small_object_slots(object);
}

uint32_t hl_slot_count(const hl_vm *vm, hl_ref object)
{
    return count_slots(vm, object, __func__);
}

void *hl_payload(const hl_vm *vm, hl_ref object)
{
    return object->words + count_slots(vm, object, __func__);
}

/* An array of plain elements keeps its length in the first word of its payload. */
uint64_t hl_array_length(const hl_vm *vm, hl_ref array)
{
    if (vm_is_interposed(vm) && !vm->interposer->shape_of(vm, array, __func__).object)
        return 0;
    if (hl_type_of(vm, array)->spec.element_size == 0)
        return hl_slot_count(vm, array);
    return *(const uint64_t *)hl_payload(vm, array);
}

void *hl_array_elements(hl_ref array)
{
    return (char *)array + 2 * WORD;
}

enum hl_generation hl_generation_of(const hl_vm *vm, hl_ref object)
{
    if (vm_is_interposed(vm) && !(object = vm->interposer->shape_of(vm, object, __func__).object))
        return HL_GEN0;
    return (enum hl_generation)heap_generation_of(vm->heap, object);
}

hl_address hl_address_of(const hl_vm *vm, hl_ref object)
{
    vm_to_heap(vm, &object, __func__);
    return is_reference(object) ? heap_address_of(vm->heap, object) : 0;
}
