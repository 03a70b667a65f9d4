/* Handles and statics. A handle is (index + 1) << 3 | table. */
#include "toyvm/vm.h"

static size_t table_of(hl_handle handle)
{
    return handle.bits & 7;
}

static size_t index_of(hl_handle handle)
{
    return (handle.bits >> 3) - 1;
}

static hl_status add(hl_vm *vm, unsigned table, hl_ref object, hl_ref value, hl_handle *handle)
{
    size_t index;
    if (!handle_add(vm->heap, &vm->tables[table], object, value, &index))
        return HL_NO_MEMORY;
    *handle = vm_handle_at(table, index);
    return HL_OK;
}

hl_status hl_handle_new(hl_vm *vm, enum hl_handle_kind kind, hl_ref object, hl_handle *handle)
{
    TRY(vm_to_heap(vm, &object, __func__));
    return (unsigned)kind < TABLE_DEPENDENT ? add(vm, kind, object, NULL, handle) : HL_INVALID;
}

hl_status hl_handle_new_dependent(hl_vm *vm, hl_ref key, hl_ref value, hl_handle *handle)
{
    TRY(vm_to_heap(vm, &key, __func__));
    TRY(vm_to_heap(vm, &value, __func__));
    return add(vm, TABLE_DEPENDENT, key, value, handle);
}

hl_status vm_handle_new_unseen(hl_vm *vm, hl_ref object, hl_handle *handle)
{
    return add(vm, TABLE_UNSEEN, object, NULL, handle);
}

hl_status hl_static(hl_vm *vm, const char *name, hl_handle *handle)
{
    size_t length = strnlen(name, VM_MAX_NAME + 1);
    uint32_t index;
    if (length > VM_MAX_NAME)
        return HL_LIMIT;
    if (!names_intern(vm->allocator, &vm->static_names, name, length, &index))
        return HL_NO_MEMORY;
    while (vm->tables[TABLE_STATICS].entries <= index)
        TRY(add(vm, TABLE_STATICS, NULL, NULL, handle));
    *handle = vm_handle_at(TABLE_STATICS, index);
    return HL_OK;
}

static bool exists(const hl_vm *vm, hl_handle handle)
{
    return table_of(handle) < VM_TABLES &&
           handle_exists(&vm->tables[table_of(handle)], index_of(handle));
}

hl_ref hl_handle_get(const hl_vm *vm, hl_handle handle)
{
    if (!exists(vm, handle))
        return NULL;
    return vm_to_program(vm,
                         handle_cells(&vm->tables[table_of(handle)], index_of(handle))[0].object);
}

static hl_ref value_of(const hl_vm *vm, hl_handle dependent)
{
    if (table_of(dependent) != TABLE_DEPENDENT || !exists(vm, dependent))
        return NULL;
    return handle_cells(&vm->tables[TABLE_DEPENDENT], index_of(dependent))[1].object;
}

hl_ref hl_handle_value(const hl_vm *vm, hl_handle dependent)
{
    return vm_to_program(vm, value_of(vm, dependent));
}

void hl_handle_set(hl_vm *vm, hl_handle handle, hl_ref object)
{
    if (vm_to_heap(vm, &object, __func__) == HL_OK && exists(vm, handle))
        handle_set(vm->heap, &vm->tables[table_of(handle)], index_of(handle), object,
                   value_of(vm, handle));
}

hl_status hl_handle_free(hl_vm *vm, hl_handle handle)
{
    if (!exists(vm, handle) || table_of(handle) == TABLE_STATICS)
        return HL_INVALID;
    handle_remove(&vm->tables[table_of(handle)], index_of(handle));
    return HL_OK;
}
