#nullable enable
using System;
using System.Collections.Generic;
using System.Text;

namespace Slidebox
{
    /// <summary>Describes a world, here or on a server.</summary>
    public sealed class WorldInfo
    {
        internal unsafe WorldInfo(WorldFacts* facts)
        {
            Hash = Utf8.Read(facts->Hash);
            Triangles = (long)facts->Triangles;
            (Low, High, Skin) = (facts->Low, facts->High, facts->Skin);
            (Up, LeftHanded) = (facts->Up, facts->LeftHanded != 0);
            UnitsPerMetre = facts->UnitsPerMetre;
            var layers = new string[facts->LayerCount];
            for (int i = 0; i < layers.Length; i++)
            {
                layers[i] = Utf8.Read((void*)facts->LayerNames[i]);
            }
            Layers = layers;
        }

        internal WorldInfo(Value world)
        {
            Hash = world["hash"].Text;
            Triangles = (long)world["triangles"].Number;
            (Low, High) = (world["bounds"][0].Vector, world["bounds"][1].Vector);
            Skin = world["skin"].Number;
            Up = world["up"].Text switch { "x" => Axis.X, "z" => Axis.Z, _ => Axis.Y };
            LeftHanded = world["handedness"].Text == "left";
            UnitsPerMetre = world["units_per_metre"].Number;
            Layers = world["layers"].Texts();
        }

        /// <summary>Covers all in the world that can change a result.</summary>
        public string Hash { get; }

        public long Triangles { get; }

        public Vec3 Low { get; }

        public Vec3 High { get; }

        /// <summary>The gap that a body keeps from what stops it.</summary>
        public double Skin { get; }

        public Axis Up { get; }

        public bool LeftHanded { get; }

        public double UnitsPerMetre { get; }

        /// <summary>The layers' names, by bit.</summary>
        public IReadOnlyList<string> Layers { get; }
    }

    public sealed class ServerInfo
    {
        internal ServerInfo(Value info)
        {
            Version = info["version"].Text;
            MovementVersion = (int)info["movement_version"].Number;
            var worlds = new Dictionary<string, WorldInfo>();
            for (int i = 0; i < info["worlds"].Count; i++)
            {
                worlds[info["worlds"][i]["name"].Text] = new WorldInfo(info["worlds"][i]);
            }
            Worlds = worlds;
        }

        public string Version { get; }

        /// <summary>Compare it with <see cref="Core.MovementVersion"/> before predicting.</summary>
        public int MovementVersion { get; }

        /// <summary>By name.</summary>
        public IReadOnlyDictionary<string, WorldInfo> Worlds { get; }
    }

    /// <summary>A part of a reply, which lasts until the client next reads.</summary>
    internal readonly unsafe ref struct Value
    {
        private readonly IntPtr _value;

        public Value(IntPtr value) => _value = value;

        public int Count => (int)Native.sb_value_count(_value);

        public double Number => Native.sb_value_number(_value);

        public Vec3 Vector => Native.sb_value_vec3(_value);

        public string Text
        {
            get
            {
                nuint size = 0;
                byte* bytes = Native.sb_value_bytes(_value, &size);
                return Encoding.UTF8.GetString(new ReadOnlySpan<byte>(bytes, (int)size));
            }
        }

        public Value this[int index] => new(Native.sb_value_at(_value, (nuint)index));

        public Value this[string key]
        {
            get
            {
                int size = Utf8.SizeOf(key);
                byte* room = stackalloc byte[size];
                return new Value(Native.sb_value_get(_value, Utf8.Write(key, room, size)));
            }
        }

        public string[] Texts()
        {
            var texts = new string[Count];
            for (int i = 0; i < texts.Length; i++)
            {
                texts[i] = this[i].Text;
            }
            return texts;
        }
    }
}
