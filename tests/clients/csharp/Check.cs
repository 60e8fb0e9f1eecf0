using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Slidebox.Tests;

internal static class Check
{
    public static void That(bool fact, [CallerArgumentExpression(nameof(fact))] string text = "")
    {
        if (!fact)
        {
            throw new InvalidOperationException($"Not so: {text}");
        }
    }

    public static T Throws<T>(Action action) where T : Exception
    {
        try
        {
            action();
        }
        catch (T thrown)
        {
            return thrown;
        }
        throw new InvalidOperationException($"No {typeof(T).Name} was thrown.");
    }

    public static SlideboxException Fails(string code, Action action)
    {
        var thrown = Throws<SlideboxException>(action);
        That(thrown.Code == code, $"{thrown.Code} ({thrown.Message}) is {code}");
        return thrown;
    }

    /// <summary>Every member has the same bits, and lists are the same as far as they go.</summary>
    public static void Same<T>(T[] here, T[] there) where T : notnull
    {
        That(here.Length == there.Length);
        foreach (var (a, b) in here.Select(e => Describe(e)).Zip(there.Select(e => Describe(e))))
        {
            That(a == b, $"\n{a}\nis\n{b}");
        }
    }

    /// <summary>An action's bytes of garbage, and its calls of malloc.</summary>
    public static (long Managed, long Native) Allocations(Action action)
    {
        long native = NativeAllocations();
        long managed = GC.GetAllocatedBytesForCurrentThread();
        action();
        return (GC.GetAllocatedBytesForCurrentThread() - managed, NativeAllocations() - native);
    }

    [DllImport("count_allocations", EntryPoint = "count_allocations")]
    public static extern long NativeAllocations();

    private static string Describe(object value) => value switch
    {
        double number => number.ToString("R", null),
        MoveResult move =>
            Members(move) + List(move.Contacts) + List(move.Triggers) + List(move.Legs),
        _ => value.GetType().IsPrimitive || value is Enum ? $"{value}" : Members(value),
    };

    private static string List<T>(ReadOnlySpan<T> items) where T : notnull =>
        $"[{string.Join(", ", items.ToArray().Select(item => Describe(item)))}]";

    private static string Members(object value)
    {
        var fields = value.GetType().GetFields().Select(e => (e.Name, Value: e.GetValue(value)));
        var properties = value.GetType().GetProperties().Where(e => !e.PropertyType.IsByRefLike);
        var all = fields.Concat(properties.Select(e => (e.Name, Value: e.GetValue(value))));
        return $"{{{string.Join(", ", all.Select(e => $"{e.Name} {Describe(e.Value!)}"))}}}";
    }

}
