#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Slidebox
{
    /// <summary>The core's constants.</summary>
    public static partial class Core
    {
        /// <summary>For a setting: derive it, or on a server, take the world's default.</summary>
        public const double Auto = -1;

        /// <summary>The triangle of a contact or a hit on a body or a row.</summary>
        public const uint NoTriangle = uint.MaxValue;

        /// <summary>That of the native library. A server with another gives other bits.</summary>
        public static int MovementVersion => Native.sb_movement_version();
    }

    /// <summary>Doubles, since rounding a position to floats loses the server's bits.</summary>
    [CStruct("sb_vec3")]
    public struct Vec3 : IEquatable<Vec3>
    {
        public double X, Y, Z;

        public Vec3(double x, double y, double z) => (X, Y, Z) = (x, y, z);

        public static Vec3 operator +(Vec3 a, Vec3 b) => new(a.X + b.X, a.Y + b.Y, a.Z + b.Z);

        public static Vec3 operator -(Vec3 a, Vec3 b) => new(a.X - b.X, a.Y - b.Y, a.Z - b.Z);

        public static Vec3 operator *(Vec3 v, double k) => new(v.X * k, v.Y * k, v.Z * k);

        public static bool operator ==(Vec3 a, Vec3 b) => a.X == b.X && a.Y == b.Y && a.Z == b.Z;

        public static bool operator !=(Vec3 a, Vec3 b) => !(a == b);

        public readonly bool Equals(Vec3 other) => (X, Y, Z).Equals((other.X, other.Y, other.Z));

        public override readonly bool Equals(object? obj) => obj is Vec3 other && Equals(other);

        public override readonly int GetHashCode() => HashCode.Combine(X, Y, Z);

        public override readonly string ToString() =>
            FormattableString.Invariant($"({X}, {Y}, {Z})");
    }

    [CStruct("sb_quaternion")]
    public struct Quat
    {
        public double X, Y, Z, W;

        public Quat(double x, double y, double z, double w) => (X, Y, Z, W) = (x, y, z, w);
    }

    public enum Axis { X, Y, Z }

    public enum RefKind { None, Body, Row, Pose }

    /// <summary>One of the bodies, the colliding rows or the poses. The default is none.</summary>
    [CStruct("sb_ref")]
    public struct Ref
    {
        public RefKind Kind;
        public uint Index;

        public Ref(RefKind kind, uint index) => (Kind, Index) = (kind, index);
    }

    public readonly partial struct MoveResult
    {
        /// <summary>It stands on <c>Contacts[Ground]</c>.</summary>
        public bool Grounded => (Flags & MoveFlags.Grounded) != 0;
    }

    /// <summary>The trigger volumes that a ray or a body is in.</summary>
    [CStruct("sb_trigger_list")]
    public readonly unsafe struct TriggerList
    {
        private readonly byte _count;
        private readonly byte _has_more;
        private readonly TriggerArray _items;

        /// <summary>More were met than it can list.</summary>
        public bool HasMore => _has_more != 0;

        /// <summary>In order of name.</summary>
        public ReadOnlySpan<Trigger> Items
        {
            get
            {
                fixed (void* first = &_items)
                {
                    return MemoryMarshal.CreateReadOnlySpan(ref *(Trigger*)first, _count);
                }
            }
        }
    }
}
