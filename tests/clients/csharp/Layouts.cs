using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;

namespace Slidebox.Tests;

/// <summary>Prints this runtime's layouts of the binding's types, for C to check.</summary>
internal static class Layouts
{
    private const BindingFlags AllFields =
        BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;

    public static void PrintAsC()
    {
        Console.WriteLine("#include <slidebox_client.h>");
        foreach (Type type in typeof(World).Assembly.GetTypes())
        {
            var tag = type.CustomAttributes.SingleOrDefault(
                each => each.AttributeType.Name == "CStructAttribute");
            if (tag != null)
            {
                PrintStruct(type, (string)tag.ConstructorArguments[0].Value!);
            }
            else if (type.IsEnum)
            {
                PrintEnum(type);
            }
        }
        foreach (FieldInfo limit in typeof(Core).GetFields().Where(e => e.Name != "Auto"))
        {
            Fact(FormattableString.Invariant($"SB_{Upper(limit.Name)} == {limit.GetValue(null)}"));
        }
    }

    private static void PrintStruct(Type type, string c)
    {
        // A struct that is not blittable would be converted, and cannot be pinned.
        GCHandle.Alloc(Activator.CreateInstance(type), GCHandleType.Pinned).Free();
        Fact($"sizeof({c}) == {SizeOf(type)}");
        foreach (FieldInfo field in type.GetFields(AllFields))
        {
            string name = Snake(field.Name.TrimStart('_'));
            Fact($"offsetof({c}, {name}) == {Marshal.OffsetOf(type, field.Name)}");
            Fact($"sizeof((({c} *)0)->{name}) == {SizeOf(field.FieldType)}");
        }
    }

    private static void PrintEnum(Type type)
    {
        string prefix = type.Name switch
        {
            "MoveFlags" or "Status" => "SB_",
            _ => $"SB_{Upper(type.Name).Replace("_KIND", "")}_",
        };
        foreach (Enum value in Enum.GetValues(type))
        {
            if (!value.Equals(MoveFlags.None))
            {
                Fact($"{prefix}{Upper(value.ToString())} == {value:D}");
            }
        }
    }

    /// <summary>The size in managed memory, which is what C is pointed at.</summary>
    private static int SizeOf(Type type)
    {
        var method = new DynamicMethod("SizeOf", typeof(int), null, typeof(World).Module, true);
        method.GetILGenerator().Emit(OpCodes.Sizeof, type.IsPointer ? typeof(IntPtr) : type);
        method.GetILGenerator().Emit(OpCodes.Ret);
        return (int)method.Invoke(null, null)!;
    }

    private static string Snake(string name) =>
        Regex.Replace(name, "(?<=.)[A-Z]", "_$0").ToLowerInvariant();

    private static string Upper(string name) => Snake(name).ToUpperInvariant();

    private static void Fact(string fact) => Console.WriteLine($"_Static_assert({fact}, \"\");");
}
