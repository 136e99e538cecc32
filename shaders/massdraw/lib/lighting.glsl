// Turns a surface into light, in linear space. A white, diffuse surface that faces a light of 1 gives 1.
#ifndef LIGHTING_GLSL
#define LIGHTING_GLSL

#include "lights.glsl"
#include "material.glsl"
#include "shadows.glsl"

// What white stands for in a lightmap.
const float LIGHTMAP_RANGE = 8.0;

vec3 schlickFresnel(vec3 headOn, vec3 grazing, float cosine) {
    float rest = 1.0 - clamp(cosine, 0.0, 1.0);
    return mix(headOn, grazing, rest * rest * rest * rest * rest);
}

// The share of a light from `l` that goes to `v`: glTF's metallic-roughness model, or diffuse alone.
vec3 reflectedShare(Surface s, vec3 v, vec3 l, bool physical) {
    float nl = max(dot(s.normal, l), 0.0);
    if (!physical || nl == 0.0) return s.color.rgb * nl;
    vec3 h = normalize(v + l);
    float nv = max(dot(s.normal, v), 1e-4), nh = dot(s.normal, h), vh = dot(v, h);
    float width = max(s.roughness * s.roughness, 2e-3), squared = width * width;
    // GGX's distribution times pi, and Smith's height-correlated visibility.
    float spread = nh * nh * (squared - 1.0) + 1.0;
    float specular = squared / (spread * spread) * 0.5
        / (nl * sqrt(mix(nv * nv, 1.0, squared)) + nv * sqrt(mix(nl * nl, 1.0, squared)));
    vec3 dielectric = mix(s.color.rgb, vec3(specular), schlickFresnel(vec3(0.04), vec3(1.0), vh));
    return nl * mix(dielectric, specular * schlickFresnel(s.color.rgb, vec3(1.0), vh), s.metallic);
}

// The sky in a direction, without the sun. At a `blur` of 1 it is about what a surface gathers.
vec3 skyTowards(vec3 direction, float blur) {
    if ((frame.flags & SKY) == 0) return vec3(0.0);
    vec3 above = mix(frame.horizon, frame.zenith, sqrt(max(direction.y, 0.0)));
    vec3 sharp = mix(above, frame.ground, smoothstep(0.0, 0.3, -direction.y));
    return mix(sharp, mix(frame.ground, mix(frame.horizon, frame.zenith, 0.8), 0.5 + 0.5 * direction.y), blur);
}

// Light that comes from all around.
vec3 surroundingLight(Surface s, vec3 v, bool physical) {
    vec3 diffuse = s.color.rgb * (frame.ambient + skyTowards(s.normal, 1.0));
    if (!physical) return diffuse;
    vec3 mirrored = frame.ambient + skyTowards(reflect(-v, s.normal), s.roughness);
    vec3 headOn = mix(vec3(0.04), s.color.rgb, s.metallic);
    vec3 fresnel = schlickFresnel(headOn, max(headOn, 1.0 - s.roughness), dot(s.normal, v));
    return diffuse * (1.0 - s.metallic) * (1.0 - fresnel) + mirrored * fresnel;
}

vec3 directLight(Surface s, Fragment f, vec3 v, bool physical, ivec2 pixel) {
    vec3 sum = frame.sun_color * reflectedShare(s, v, frame.to_sun, physical);
    if ((SHADING & USES_SHADOWS) != 0 && sum != vec3(0.0)) {
        sum *= shareOfSun(f.position, faceforward(f.faceNormal, -frame.to_sun, f.faceNormal));
    }
    if ((SHADING & USES_LIGHTS) == 0) return sum;
    uvec3 bins = lightBins(pixel, distance(f.position, frame.eye)) * lightWords();
    Words masks = Words(frame.light_bins);
    for (uint word = 0; word < lightWords(); word++) {
        uint mask = masks.at[bins.x + word] & masks.at[bins.y + word] & masks.at[bins.z + word];
        for (; mask != 0; mask &= mask - 1) {
            vec3 l, arriving = arrivingLight(frame.lights + (32 * word + findLSB(mask)), f.position, l);
            if (arriving != vec3(0.0)) sum += arriving * reflectedShare(s, v, l, physical);
        }
    }
    return sum;
}

// Leaves dark colours as they are. Above a knee the brightest channel closes in on 1, and the
// others follow it towards white.
vec3 exposed(vec3 radiance) {
    radiance *= frame.exposure;
    float peak = max(radiance.r, max(radiance.g, radiance.b));
    if ((frame.flags & TONE_MAP) == 0 || peak <= 0.6) return radiance;
    float mapped = 1.0 - 0.16 / (peak - 0.2);
    return mix(vec3(mapped), radiance * (mapped / peak), 1.0 / (1.0 + 0.15 * (peak - mapped)));
}

vec3 lightSurface(Surface s, Fragment f, Instance instance, Material material, ivec2 pixel) {
    vec3 radiance = s.color.rgb;
    if ((material.flags & UNLIT) == 0) {
        s.normal = normalize(s.normal);
        vec3 v = normalize(frame.focus.xyz - f.position * frame.focus.w);
        bool physical = (SHADING & USES_PHYSICAL) != 0 && (material.flags & PHYSICAL) != 0;
        radiance = surroundingLight(s, v, physical);
        if ((SHADING & USES_LIGHTMAPS) != 0 && instance.span.lightmap != 0) {
            // Smaller mip levels would mix the charts.
            vec3 diffuse = s.color.rgb * (physical ? 1.0 - s.metallic : 1.0);
            radiance += diffuse * LIGHTMAP_RANGE * sampleLevel(samplingOf(instance.span.lightmap), 0, f.lightmapUv, false).rgb;
        } else {
            radiance += directLight(s, f, v, physical, pixel);
        }
    }
    radiance += s.emissive;
    if (frame.fog_density > 0.0 && !has(instance, LAYERED)) {
        // What lies behind an additive surface has brought the fog's own colour already.
        vec3 haze = (material.flags & ADDITIVE) != 0 ? vec3(0.0)
            : frame.fog_color * ((material.flags & PREMULTIPLIED) != 0 ? s.color.a : 1.0);
        radiance = mix(haze, radiance, exp(-frame.fog_density * distance(f.position, frame.eye)));
    }
    return exposed(radiance);
}

vec4 backgroundAt(ivec2 pixel) {
    if ((frame.flags & SKY_BEHIND) == 0) return frame.background;
    vec3 direction = normalize(frame.sight * vec3(pixelToNdc(pixel), 1.0));
    // A disc a degree wide, in a glow.
    float fromSun = distance(direction, frame.to_sun);
    float sun = 20.0 * (1.0 - smoothstep(0.007, 0.011, fromSun)) + 0.3 * exp(-12.0 * fromSun);
    return vec4(exposed(skyTowards(direction, 0.0) + frame.sun_color * sun), 1.0);
}

#endif
